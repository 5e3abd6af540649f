#include "tests/bench/downloads.h"

#include "tests/fixtures/measuring.h"

namespace batchscope::test {

ReportTimes reportBesideDownload(const ControlPlane &cluster, const QStringList &lists, int runs)
{
    // The lists come side by side and unparsed. As for the report, they come from the watch cache. The server
    // would indent its JSON for a client that calls itself curl.
    QStringList download{"curl",         "--silent",
                         "--fail",       "--http1.1",
                         "--parallel",   "--parallel-immediate",
                         "--cacert",     cluster.authority().certificate,
                         "--header",     "Authorization: Bearer " + ControlPlane::tokenOf("admin"),
                         "--header",     "Accept: application/vnd.kubernetes.protobuf, application/json",
                         "--user-agent", "download"};
    for (const QString &path : lists)
        download << "--output" << "/dev/null"
                 << u"https://127.0.0.1:%1%2?resourceVersion=0"_s.arg(ControlPlane::port).arg(path);

    std::vector<double> ours;
    std::vector<double> theirs;
    double megabytes = 0;
    // The server's garbage collection would otherwise fall into some runs, and double their time.
    const auto collectGarbage = [&cluster] {
        cluster.kubectl({"get", "--raw", "/debug/pprof/heap?gc=1&debug=1"});
    };
    for (int run = 0; run < runs; ++run) {
        collectGarbage();
        const Cost report =
            costOf({programPath(), "report", "-o", "json", "--kubeconfig", cluster.kubeconfigOf("admin")});
        ours.push_back(report.seconds);
        collectGarbage();
        theirs.push_back(costOf(download).seconds);
        megabytes = std::max(megabytes, report.megabytes);
        qInfo("report: %.2f s, %.0f MB; download: %.2f s", ours.back(), report.megabytes, theirs.back());
    }
    const ReportTimes times{medianOf(ours), medianOf(theirs), megabytes};
    qInfo("medians: %.2f s against %.2f s, or %.2f times", times.reportSeconds, times.downloadSeconds,
          times.reportSeconds / times.downloadSeconds);
    return times;
}

} // namespace batchscope::test
