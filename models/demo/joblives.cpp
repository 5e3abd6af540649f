#include "models/demo/joblives.h"

#include "models/demo/manifests.h"
#include "models/demo/stories.h"

#include <httplib.h>

#include <thread>

namespace batchscope::demo {

using namespace Qt::StringLiterals;

namespace {

constexpr Duration betweenLines = 2s;

std::string lineAt(Timestamp at, Timestamp start)
{
    const qint64 step = (at - start) / betweenLines;
    return u"%1 step %2  loss %3\n"_s
        .arg(toRfc3339(at), QString::number(10 * step),
             QString::number(0.9 + 40.0 / double(step + 20), 'f', 4))
        .toStdString();
}

JobUse::Sample sampleOf(const Job &job, Timestamp at)
{
    const Duration age = at - job.placed.value_or(at);
    const double warmth =
        std::min(0.3 + toSeconds(age) / toSeconds(3min), 1.0) * (1 + 0.05 * std::sin(toSeconds(age) / 70));
    const auto share = [](double requested, double part) {
        return ResourceUse::Sample{requested * part, requested, part};
    };
    const double cores = job.pods * job.habit->coresPerPod;
    JobUse::Sample sample{.cpu = share(cores, job.effort * warmth),
                          .memory = share(cores * gibPerCore * double(1 << 30),
                                          memoryShareOf(job.effort) * std::min(warmth, 1.0))};
    const double percent = std::min(gpuUtilizationOf(job) * warmth, 100.0);
    if (job.gpus() > 0) {
        sample.gpus = share(job.gpus(), percent / 100);
        sample.gpuMemoryShare = 0.3 + percent / 160;
    }
    if (hasLaggingGpu(job))
        sample.lagging = {job.placement.front()->name,
                          QString::number(laggingDevice),
                          {at, at},
                          float(percent * laggingShare),
                          float(percent)};
    return sample;
}

} // namespace

void JobLives::note(const Job &job)
{
    const std::scoped_lock lock(m_mutex);
    if (job.phase == Phase::Deleted)
        m_jobs.erase(job.name);
    else if (job.placed)
        m_jobs.insert_or_assign(job.name, job);
}

void JobLives::serveLog(const QString &pod, const httplib::Request &request,
                        httplib::Response &response) const
{
    const std::scoped_lock lock(m_mutex);
    const auto found = m_jobs.find(pod.section(u"-worker-"_s, 0, -2));
    // A pod of no simulated job is one of the fixed stuck jobs, of which only the crashing one has ever run.
    if (found == m_jobs.end()) {
        response.set_content(
            "Reading /etc/pipeline/settings.toml\nerror: the setting \"bucket\" is missing\n", "text/plain");
        return;
    }
    const Job &job = found->second;
    const Timestamp start = job.placed.value_or(job.created);
    const Timestamp end = job.phase == Phase::Failed ? job.phaseBegan - 15s : systemNow();
    const qint64 lines = QByteArray::fromStdString(request.get_param_value("tailLines")).toLongLong();
    std::string log;
    for (Timestamp at = std::max<Timestamp>(start, end - betweenLines * lines); at < end; at += betweenLines)
        log += lineAt(at, start);
    if (job.phase == Phase::Failed)
        log += lastWordsOf(job, pod.section(u'-', -1).toULong()).toStdString();
    if (job.phase == Phase::Failed || !request.has_param("follow")) {
        response.set_content(log, "text/plain");
        return;
    }
    const auto sendMore = [log, start, last = end](size_t, httplib::DataSink &sink) mutable {
        std::this_thread::sleep_for(100ms);
        if (systemNow() - last >= betweenLines)
            log += lineAt(last = systemNow(), start);
        const std::string more = std::exchange(log, {});
        return sink.is_writable() && (more.empty() || sink.write(more.data(), more.size()));
    };
    // httplib compresses text, which would hold the lines back.
    response.set_chunked_content_provider("application/octet-stream", sendMore);
}

void JobLives::addUses(JobMemory &memory, Timestamp now) const
{
    const std::scoped_lock lock(m_mutex);
    for (const auto &[name, job] : m_jobs) {
        const Timestamp start = job.placed.value_or(now);
        JobUse use{.life = {start, start}};
        for (Timestamp at = start + 30s; at < (job.phase > Phase::Running ? job.phaseBegan : now); at += 1min)
            use.add(at, sampleOf(job, at), 1min);
        if (use.watched > 0s)
            memory.uses.insert("job-" + name.toUtf8(), std::make_shared<const JobUse>(std::move(use)));
    }
}

} // namespace batchscope::demo
