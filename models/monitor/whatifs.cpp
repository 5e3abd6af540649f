#include "models/monitor/whatifs.h"

#include "models/support/background.h"

#include <QJsonDocument>

namespace batchscope {

namespace {

struct RuleList {
    SubmissionRules::List list;
    Resource resource;
    QString namespaceName;
};

std::vector<RuleList> ruleListsFor(const std::vector<SubmitJobs> &manifests, const QString &defaultNamespace,
                                   const std::optional<Resource> &jobPriorities)
{
    using enum SubmissionRules::List;
    std::vector<RuleList> lists{
        {PriorityClasses, {u"scheduling.k8s.io"_s, u"priorityclasses"_s, u"v1"_s, false}}};
    if (jobPriorities)
        lists.push_back({JobPriorities, *jobPriorities});
    QSet<QString> namespaces;
    bool namesRuntimeClass = false;
    for (const SubmitJobs &manifest : manifests) {
        for (const QJsonObject &object : manifest.objects) {
            namespaces.insert(manifest.namespaceOf(object, defaultNamespace));
            namesRuntimeClass =
                namesRuntimeClass || QJsonDocument(object).toJson().contains(R"("runtimeClassName")");
        }
    }
    if (namesRuntimeClass)
        lists.push_back({RuntimeClasses, {u"node.k8s.io"_s, u"runtimeclasses"_s, u"v1"_s, false}});
    for (const QString &name : std::as_const(namespaces))
        lists.push_back({LimitRanges, {{}, u"limitranges"_s, u"v1"_s}, name});
    return lists;
}

} // namespace

WhatIfs::WhatIfs(ApiClient &client, CopyInput copyInput) : m_client(client), m_copyInput(std::move(copyInput))
{
    m_threads.setMaxThreadCount(2);
}

WhatIfs::~WhatIfs()
{
    m_stopSearch.request_stop();
    m_threads.clear();
    m_threads.waitForDone();
}

void WhatIfs::play(const WhatIfChanges &changes, const std::optional<Resource> &jobPriorities,
                   const OnOutcome &done)
{
    m_ruleLists.reset();
    m_playing = std::make_unique<QObject>();
    const auto rules = std::make_shared<SubmissionRules>();
    if (const QString &ofContext = m_client.context().defaultNamespace; !ofContext.isEmpty())
        rules->defaultNamespace = ofContext;
    const std::vector<SubmitJobs> manifests = changesOfKind<SubmitJobs>(changes);
    if (manifests.empty()) {
        playWith(changes, *rules, done);
        return;
    }

    const std::vector<RuleList> lists = ruleListsFor(manifests, rules->defaultNamespace, jobPriorities);
    std::vector<ApiRequest> requests;
    requests.reserve(lists.size());
    for (const RuleList &one : lists)
        requests.push_back({.path = one.resource.path(one.namespaceName)});
    const auto onAnswer = [rules, lists](size_t index, const Result<ApiResponse> &response) {
        JsonParser parser;
        const Result<JsonValue> answer = parseAnswer(parser, response);
        if (answer || answer.error().kind == ErrorKind::NotFound)
            rules->add(lists[index].list,
                       answer ? QJsonDocument::fromJson(response->body).object() : QJsonObject());
        else if (!rules->unread.contains(lists[index].resource.name()))
            rules->unread.append(lists[index].resource.name());
        return true;
    };
    m_ruleLists = std::make_unique<PacedGets>(m_client, std::move(requests), 1ms, onAnswer,
                                              [this, changes, rules, done] {
                                                  rules->unread.sort();
                                                  playWith(changes, *rules, done);
                                              });
}

void WhatIfs::playWith(const WhatIfChanges &changes, const SubmissionRules &rules, const OnOutcome &done)
{
    auto copy = std::make_shared<WhatIfInput>(m_copyInput());
    copy->rules = rules;
    runInBackground(
        &m_threads, m_playing.get(),
        [copy = std::move(copy), changes]() mutable {
            const std::shared_ptr<WhatIfInput> input = std::move(copy);
            return playWhatIf(*input, changes, input->snapshot.clock());
        },
        done);
}

void WhatIfs::findRemedies(const Uid &job, const std::vector<Uid> &idleJobs,
                           const std::function<void(const std::vector<Remedy> &)> &done)
{
    std::exchange(m_stopSearch, {}).request_stop();
    m_searching = std::make_unique<QObject>();
    runInBackground(
        &m_threads, m_searching.get(),
        [copy = std::make_shared<WhatIfInput>(m_copyInput()), job, idleJobs,
         stop = m_stopSearch.get_token()]() mutable {
            const std::shared_ptr<WhatIfInput> input = std::move(copy);
            return stop.stop_requested() ? std::vector<Remedy>()
                                         : batchscope::findRemedies(input->snapshot, job, idleJobs,
                                                                    input->snapshot.clock(), stop);
        },
        done);
}

} // namespace batchscope
