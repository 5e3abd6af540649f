#pragma once

#include "models/api/resource.h"
#include "models/cluster/fieldpath.h"
#include "models/cluster/jobstate.h"

#include <memory>
#include <ranges>
#include <variant>

namespace batchscope {

struct FieldTest {
    FieldPath path;
    /// The value that a boolean field must have, or the values of which a text or integer field must have
    /// one.
    std::variant<bool, std::vector<std::string>> expected;
};

/// Holds if there is a number at `limit`, and the number at `value` is not above it.
struct FieldComparison {
    FieldPath value;
    FieldPath limit;
};

/// Gives a job its state. The rule holds when its condition, its tests and its comparisons all do.
struct StateRule {
    JobState state = JobState::Unknown;
    std::string condition; ///< A type in status.conditions, with status True.
    FieldPath positive;    ///< If set, some number at this path must be above zero.
    std::vector<FieldTest> tests;
    std::vector<FieldComparison> comparisons;
};

/// A number that is read from a path, and then offset and bounded. It is one factor of a count of pods.
struct CountFactor {
    FieldPath path;
    qint64 whenAbsent = 1;
    qint64 atLeast = 0;
    FieldPath atMost;
    qint64 plus = 0;
};

/// Describes one pod set for each value at `each`. The other paths start from that value, and the number of
/// pods is the product of `count`.
struct PodSetRule {
    FieldPath each;
    FieldPath podTemplate;
    std::vector<CountFactor> count;
    FieldPath otherTemplate; ///< Used if there is no template at `podTemplate`.
    // These two paths are for kinds that have no pod templates.
    FieldPath resources; ///< A container's requests and limits.
    FieldPath gpus;      ///< The number of GPUs for each pod.
};

/// How the pods of a kind are worked out. Some operators have rules that no path can express.
enum class Sizing { ByRules, Ray, Spark, TrainJob, AppWrapper };

/// All that Batchscope knows about one kind of job.
struct Framework {
    size_t index = 0; ///< Its place in the catalogue.
    QString name;
    std::string kind;
    QString group;
    QString plural;
    /// Such as "tfjobs.kubeflow.org". It is set at construction, and does not follow later changes of `group`
    /// or `plural`.
    QString resourceName = Resource{group, plural}.name();
    QStringList preferredVersions;
    bool builtIn = false; ///< Every cluster serves the kind, at the first of `preferredVersions`.
    QString integration;
    std::string podLabel;
    FieldPath podLabelValue; ///< The path of the value of `podLabel`. Empty if that value is the job's name.
    FieldPath queue;
    FieldPath runtime;
    /// The path of a map. Its first key that is among `runtimeKeys` names the job's runtime.
    FieldPath runtimeMap;
    QStringList runtimeKeys;
    FieldPath wraps; ///< The path of embedded objects of other kinds, whose pods count as the job's own.
    /// An object of this kind is a job only if it has a queue label or a queue entry. The kind is not read
    /// unless a scheduler that could queue it is installed.
    bool onlyWhenManaged = false;
    /// The path of the start time, which is used only for a job whose pods were never seen.
    FieldPath started;
    FieldPath finished;
    FieldPath timeLimit; ///< The path of the job's time limit, in seconds.
    /// The path of the reason for a failure, for a kind that has no condition which gives it.
    FieldPath failureReason;
    FieldPath failureMessage;
    FieldPath restarts;
    enum class Counted { Restarts, Failures, Attempts };
    Counted counted = Counted::Restarts; ///< What the number at `restarts` counts.
    std::optional<CountFactor> mostRestarts;
    QString operatorWord;                          ///< The `framework` label of its operator's counters.
    std::vector<StateRule> states;                 ///< The first rule that holds gives the job's state.
    JobState stateWithoutRule = JobState::Pending; ///< The state of a job for which no rule holds.
    std::vector<PodSetRule> pods;                  ///< Empty if the pod templates are not in the object.
    Sizing sizing = Sizing::ByRules;

    /// Whether this is the kind whose jobs are plain Pods and pod groups. Those jobs are built from pod
    /// records, and never by `Decoder::job`.
    bool isMadeOfPods() const { return group.isEmpty() && plural == u"pods"; }
};

/// The kinds of job that are known. Copies share each Framework, so a record may point to a Framework for as
/// long as any copy lasts. A catalogue that other threads can see is never changed; a changed copy replaces
/// it.
class Catalogue
{
public:
    static Result<Catalogue> parse(const QByteArray &yaml);
    /// The catalogue in resources/frameworks.yaml. It lasts as long as the program.
    static const Catalogue &builtIn();

    /// In the order of their `index`.
    auto frameworks() const { return m_frameworks | std::views::transform(&Catalogue::pointee); }
    size_t size() const { return m_frameworks.size(); }
    const Framework *podFramework() const;
    const Framework *findKind(std::string_view apiVersion, std::string_view kind) const;
    /// Finds a kind by a name such as "tfjobs.kubeflow.org". Null if the catalogue has no such kind.
    const Framework *findResource(const QString &resource) const;

    /// Adds the kinds in the operator's own file, if there is one. Returns a message for each rule that
    /// cannot work. A file that cannot be read is an error, and adds nothing.
    Result<QStringList> addFromFile(const QString &path);
    /// Adds a kind that is known only from the name of one of the job manager's integrations. Its states are
    /// guessed from the usual conditions.
    const Framework &addExternal(const Resource &resource, const QString &integration);

private:
    static const Framework &pointee(const std::shared_ptr<const Framework> &framework) { return *framework; }
    const Framework &add(Framework framework);

    std::vector<std::shared_ptr<const Framework>> m_frameworks;
};

/// "TFJob" for "tfjobs.kubeflow.org".
QString frameworkNameOf(const QString &resource);

} // namespace batchscope
