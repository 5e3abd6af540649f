#include "models/demo/profiles.h"

#include "models/support/text.h"

namespace batchscope::demo {

QString Pool::gpuModel() const
{
    return name == u"h100" ? u"NVIDIA-H100-80GB-HBM3"_s : u"NVIDIA-A100-SXM4-80GB"_s;
}

QString ownerOfJob(const QString &team, const QString &job)
{
    const quint16 ticket = qChecksum(job.toUtf8()) % 16;
    if (ticket == 0)
        return {};
    const int account = ticket < 10 ? 0 : ticket < 14 ? 1 : 2;
    return ticket == 15 ? u"nightly-pipeline"_s
                        : u"user-%1"_s.arg(1000 + qChecksum(team.toUtf8()) % 2900 * 3 + account);
}

QMap<QString, int> Profile::gpuQuotas() const
{
    QMap<QString, double> shares;
    double demand = 0;
    for (const Habit &habit : habits) {
        const double own =
            habit.weight * habit.gpusPerPod * (habit.mostPods + 1) * double(habit.typicalRun / 1min);
        demand += own;
        if (habit.kind == Kind::VolcanoJob)
            shares[QString()] += own;
        else if (habit.queuedShare > 0 && !enabledIntegrations.isEmpty())
            shares[habit.team] += own;
    }
    int physical = 0;
    for (const Pool &pool : pools)
        physical += pool.nodes * pool.gpus;

    // Some GPUs are left out of every quota, for broken nodes and for jobs that bypass the queues.
    constexpr double handedOut = 0.94;
    QMap<QString, int> quotas;
    for (const auto &[team, share] : shares.asKeyValueRange())
        quotas.insert(team, qRound(handedOut * physical * share / demand / 4) * 4);
    return quotas;
}

namespace {

struct Sharing {
    Habit habit;
    QMap<QString, int> otherTeams; ///< How much of the habit's weight each other team takes.
};

std::vector<Habit> sharedOut(const std::vector<Sharing> &all)
{
    std::vector<Habit> habits;
    for (const auto &[habit, otherTeams] : all) {
        const size_t own = habits.size();
        habits.push_back(habit);
        for (const auto &[team, weight] : otherTeams.asKeyValueRange()) {
            habits.emplace_back(habit).team = team;
            habits.back().weight = weight;
            habits[own].weight -= weight;
        }
    }
    return habits;
}

} // namespace

const std::vector<Profile> &profiles()
{
    const Habit finetuning{Kind::PyTorchJob,
                           u"language"_s,
                           {u"llm-finetune-70b-instruct-sft-lr3e-4-longctx"_s,
                            u"reward-model-8x22b-preference-pairs"_s, u"distill"_s},
                           16,
                           2,
                           4,
                           32,
                           24min,
                           0.95};
    const Habit pretraining{Kind::PyTorchJob,
                            u"vision"_s,
                            {u"vit-pretrain-giant-patch14-336px-web-images-2b-stage2"_s,
                             u"diffusion-video-xl-temporal-ablation"_s, u"segmenter"_s},
                            9,
                            4,
                            8,
                            64,
                            30min,
                            1};
    const Habit preparing{
        Kind::Job,
        u"data"_s,
        {u"tokenize-and-filter-web-crawl-snapshot"_s, u"dedupe"_s, u"shard-export-daily-partitions"_s},
        17,
        2,
        0,
        12,
        14min,
        0.6};
    const Habit tuning{Kind::RayJob,
                       u"robotics"_s,
                       {u"ppo-sweep-dexterous-manipulation-v4"_s, u"rollouts"_s, u"tune-policy"_s},
                       14,
                       4,
                       1,
                       8,
                       20min,
                       0.9};
    const Habit evaluating{Kind::JobSet,
                           u"language"_s,
                           {u"eval-suite-nightly-regression-full"_s, u"ablation"_s},
                           9,
                           3,
                           2,
                           16,
                           16min,
                           1};
    const Habit transcribing{
        Kind::TFJob, u"speech"_s, {u"asr-conformer"_s, u"wake-word"_s}, 6, 2, 2, 12, 22min, 0};
    const Habit simulating{
        Kind::VolcanoJob, u"science"_s, {u"protein-fold"_s, u"weather"_s}, 5, 3, 4, 24, 26min, 0};
    const Habit reducing{
        Kind::MPIJob, u"science"_s, {u"allreduce-bench"_s, u"lattice"_s}, 3, 4, 8, 48, 12min, 1};
    const Habit ranking{
        Kind::XGBoostJob, u"search"_s, {u"ranker"_s, u"click-model"_s}, 4, 3, 0, 16, 15min, 1};

    static const std::vector<Profile> all{
        {u"demo-prod-eu"_s,
         7,
         {{u"h100"_s, 72, 96, 1024, 8}, {u"a100"_s, 36, 64, 512, 8}, {u"general"_s, 30, 32, 256, 0}},
         sharedOut({{finetuning,
                     {{u"llm-posttraining"_s, 4},
                      {u"machine-translation"_s, 3},
                      {u"recommendations-and-personalization"_s, 3}}},
                    {pretraining,
                     {{u"multimodal-foundation-models"_s, 3}, {u"autonomous-driving-perception"_s, 2}}},
                    {preparing, {{u"feature-store"_s, 5}, {u"clickstream-analytics"_s, 4}}},
                    {tuning, {{u"reinforcement-learning-infrastructure"_s, 4}, {u"drug-discovery"_s, 3}}},
                    {evaluating, {{u"trust-and-safety-evaluation"_s, 3}, {u"interpretability"_s, 2}}},
                    {transcribing},
                    {simulating},
                    {reducing},
                    {ranking, {{u"fraud-detection"_s, 2}}}}),
         {u"batch/job"_s, u"kubeflow.org/pytorchjob"_s, u"kubeflow.org/mpijob"_s,
          u"kubeflow.org/xgboostjob"_s, u"jobset.x-k8s.io/jobset"_s, u"ray.io/rayjob"_s,
          u"trainer.kubeflow.org/trainjob"_s},
         8s,
         true,
         true,
         u"v0.19.2"_s,
         {{400, u"kubeflow.org/mpijob"_s},
          {260, {}, u"v0.16.4"_s},
          {150, u"jobset.x-k8s.io/jobset"_s},
          {71, u"ray.io/rayjob"_s},
          {48, {}, u"v0.18.3"_s},
          {33, u"kubeflow.org/xgboostjob"_s}}},
        {u"demo-research-us"_s,
         11,
         {{u"a100"_s, 10, 64, 512, 8}, {u"general"_s, 4, 32, 256, 0}},
         {finetuning, preparing, tuning, transcribing},
         {u"batch/job"_s, u"kubeflow.org/pytorchjob"_s, u"ray.io/rayjob"_s},
         50s,
         true,
         false,
         u"v0.18.3"_s,
         {{210, u"kubeflow.org/pytorchjob"_s}, {120, {}, u"v0.17.1"_s}, {52, u"ray.io/rayjob"_s}}},
        {u"demo-lab"_s,
         3,
         {{u"a100"_s, 3, 64, 512, 8}, {u"general"_s, 1, 32, 256, 0}},
         {preparing, simulating},
         {},
         4min,
         false},
    };
    return all;
}

} // namespace batchscope::demo
