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
    /// A flag that must have this value, or text or a whole number that must be one of these.
    std::variant<bool, std::vector<std::string>> expected;
};

/// Holds if there is a number at `limit`, and the number at `value` is not above it.
struct FieldComparison {
    FieldPath value;
    FieldPath limit;
};

/// Holds when all that it names holds.
struct StateRule {
    JobState state = JobState::Unknown;
    std::string condition; ///< A type in status.conditions, with status True.
    FieldPath positive;    ///< Some number here is above zero.
    std::vector<FieldTest> tests;
    std::vector<FieldComparison> comparisons;
};

struct CountFactor {
    FieldPath path;
    qint64 whenAbsent = 1;
    qint64 atLeast = 0;
    FieldPath atMost;
    qint64 plus = 0;
};

/// At each value of `each`: the pod template there, times the product of the factors.
struct PodSetRule {
    FieldPath each;
    FieldPath podTemplate;
    std::vector<CountFactor> count;
    FieldPath otherTemplate; ///< Where that one is absent.
    // For kinds that have no templates.
    FieldPath resources; ///< A container's requests and limits.
    FieldPath gpus;      ///< A number.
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
    /// Such as "tfjobs.kubeflow.org". It does not follow a later change of the two fields above.
    QString resourceName = Resource{group, plural}.name();
    QStringList preferredVersions;
    bool builtIn = false; ///< Served by every cluster, at its first version.
    QString integration;
    std::string podLabel;
    FieldPath podLabelValue; ///< Where the label's value is, if it is not the job's name.
    FieldPath queue;
    FieldPath runtime;
    FieldPath runtimeMap; ///< Its runtime is the first of `runtimeKeys` that is a key here.
    QStringList runtimeKeys;
    FieldPath wraps; ///< Whole objects of other kinds, whose pods are its own.
    /// An object is a job only with a queue label or an entry, and none is read without a job manager.
    bool onlyWhenManaged = false;
    FieldPath started; ///< It counts only for a job whose pods were never seen.
    FieldPath finished;
    FieldPath timeLimit; ///< In seconds.
    /// Why it failed, for a kind that has no condition to say so.
    FieldPath failureReason;
    FieldPath failureMessage;
    FieldPath restarts;
    enum class Counted { Restarts, Failures, Attempts };
    Counted counted = Counted::Restarts; ///< What the number at `restarts` counts.
    std::optional<CountFactor> mostRestarts;
    QString operatorWord;                          ///< The `framework` label of its operator's counters.
    std::vector<StateRule> states;                 ///< The first that holds wins.
    JobState stateWithoutRule = JobState::Pending; ///< Of a job for which no rule holds.
    std::vector<PodSetRule> pods;                  ///< Empty where the templates are not in the object.
    Sizing sizing = Sizing::ByRules;

    /// Its jobs are Pods and pod groups, which no decoder of the catalogue reads.
    bool isMadeOfPods() const { return group.isEmpty() && plural == u"pods"; }
};

/// The kinds of job that are known. A copy shares each Framework, so records may point to one for as long as
/// any copy lasts. A catalogue that other threads can see is never changed; a changed copy replaces it.
class Catalogue
{
public:
    static Result<Catalogue> parse(const QByteArray &yaml);
    /// The one in resources/. It lasts as long as the program.
    static const Catalogue &builtIn();

    /// In the order of their `index`.
    auto frameworks() const { return m_frameworks | std::views::transform(&Catalogue::pointee); }
    size_t size() const { return m_frameworks.size(); }
    const Framework *podFramework() const;
    const Framework *findKind(std::string_view apiVersion, std::string_view kind) const;
    /// By a name such as "tfjobs.kubeflow.org".
    const Framework *findResource(const QString &resource) const;

    /// Adds the kinds in the operator's own file, if there is one. Returns a message for each rule that
    /// cannot work. A file that cannot be read is an error, and adds nothing.
    Result<QStringList> addFromFile(const QString &path);
    /// Adds a kind that only an integration's name tells of. Its states are guessed from the usual
    /// conditions.
    const Framework &addExternal(const Resource &resource, const QString &integration);

private:
    static const Framework &pointee(const std::shared_ptr<const Framework> &framework) { return *framework; }
    const Framework &add(Framework framework);

    std::vector<std::shared_ptr<const Framework>> m_frameworks;
};

/// "TFJob" for "tfjobs.kubeflow.org".
QString frameworkNameOf(const QString &resource);

} // namespace batchscope
