#pragma once

#include "models/support/period.h"

#include <QWidget>

class QComboBox;
class QLineEdit;
namespace batchscope {

/// Chooses a period: one of some presets, or any two times.
class PeriodPicker : public QWidget
{
    Q_OBJECT

public:
    struct Preset {
        QString label;
        /// Returns the period's start and end, as `--since` and `--until` take them.
        std::function<std::pair<QString, QString>(QDate today)> ends;

        static Preset last(const QString &label, const QString &span);
    };

    /// Returns the presets for the periods over which usage is added up.
    static std::vector<Preset> usagePresets();

    /// The object names of the box and the two fields are `name` followed by Period, Since and Until.
    PeriodPicker(const QString &name, std::vector<Preset> presets, int chosen, Clock clock);

    Result<Period> period() const;
    /// The period's start and end, as `--since` and `--until` take them.
    const std::pair<QString, QString> &ends() const { return m_ends; }
    void setEnds(const std::pair<QString, QString> &ends);
    /// A string that identifies the chosen period, for use in the subject of an `Asked`.
    QString choice() const { return m_ends.first + u'\n' + m_ends.second; }

signals:
    void changed();

private:
    void choose(int index);

    std::vector<Preset> m_presets;
    Clock m_clock;
    std::pair<QString, QString> m_ends; ///< The start and end that were last chosen or entered.
    QComboBox *m_box;
    QLineEdit *m_since;
    QLineEdit *m_until;
};

} // namespace batchscope
