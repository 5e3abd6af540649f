#include "models/demo/profiles.h"

#include "models/support/text.h"

namespace batchscope::demo {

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
        quotas.insert(team, qRound(handedOut * physical * share / demand / 8) * 8);
    return quotas;
}

const std::vector<Profile> &profiles()
{
    const Habit finetuning{Kind::PyTorchJob,
                           u"language"_s,
                           {u"llm-finetune"_s, u"reward-model"_s, u"distill"_s},
                           16,
                           2,
                           4,
                           32,
                           24min,
                           0.95};
    const Habit pretraining{Kind::PyTorchJob,
                            u"vision"_s,
                            {u"vit-pretrain"_s, u"diffusion"_s, u"segmenter"_s},
                            9,
                            4,
                            8,
                            64,
                            30min,
                            1};
    const Habit preparing{Kind::Job, u"data"_s, {u"tokenize"_s, u"dedupe"_s, u"shard-export"_s}, 17, 2, 0, 12,
                          14min,     0.6};
    const Habit tuning{
        Kind::RayJob, u"robotics"_s, {u"ppo-sweep"_s, u"rollouts"_s, u"tune-policy"_s}, 14, 4, 1, 8, 20min,
        0.9};
    const Habit evaluating{
        Kind::JobSet, u"language"_s, {u"eval-suite"_s, u"ablation"_s}, 9, 3, 2, 16, 16min, 1};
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
         {{u"h100"_s, 72, 96, 1024, 8}, {u"a100"_s, 36, 64, 512, 8}, {u"general"_s, 24, 32, 256, 0}},
         {finetuning, pretraining, preparing, tuning, evaluating, transcribing, simulating, reducing,
          ranking},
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
