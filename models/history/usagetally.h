#pragma once

#include "models/history/usage.h"
#include "models/history/usageledger.h"

/// Adds up the rows of ledgers by group.
namespace batchscope {

/// GPU-hours, with what they cost.
struct PricedHours {
    double hours = 0;
    double cost = 0;
    bool lacksPrice = false;

    void add(double more, std::optional<double> price);
    std::optional<double> costAt(const Prices &prices) const;
};

/// The sums of one group, or of all groups.
struct UsageTally {
    double run = 0;
    double failed = 0;
    PricedHours held;
    PricedHours idle;
    PricedHours lost;
    bool lacksAttempts = false; ///< Some hours are from a time in which failed attempts were not recorded.
    std::vector<double> waits;
    /// The GPU-hours held, by cluster and queue. The names point into the ledger, since threads that copy the
    /// same strings slow each other down.
    std::map<std::pair<const UsageLedger *, QStringView>, double> hoursByQueue;

    void add(const JobRun &job, const TimeSet &times);
};

struct UsageTallies {
    /// Only what happened within `times` counts, and idleness only within `idleTimes`. Both are parts of
    /// `period`.
    struct When {
        TimeRange period;
        TimeSet times;
        TimeSet idleTimes;
    };

    std::map<QString, UsageTally> byGroup;
    UsageTally total;
    std::array<CauseTotal, failureCauses> byCause{};

    void add(const UsageLedger &ledger, const UsageQuery &query, const When &when);

private:
    void addHold(const UsageLedger &ledger, const UsageLedger::Hold &hold, const UsageQuery &query,
                 const When &when);
    void addLosses(const UsageLedger &ledger, const UsageLedger::Job &job, const UsageQuery &query,
                   const When &when);
};

} // namespace batchscope
