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
        /// Gives `--since` and `--until` for that day.
        std::function<std::pair<QString, QString>(QDate today)> ends;

        static Preset last(const QString &label, const QString &span);
    };

    /// For the periods over which usage is added up.
    static std::vector<Preset> usagePresets();

    /// Its parts are named `name` followed by Period, Since and Until.
    PeriodPicker(const QString &name, std::vector<Preset> presets, int chosen, Clock clock);

    Result<Period> period() const;
    /// As `--since` and `--until` take them.
    const std::pair<QString, QString> &ends() const { return m_ends; }
    void setEnds(const std::pair<QString, QString> &ends);
    /// Changes whenever the choice does.
    QString choice() const { return m_ends.first + u'\n' + m_ends.second; }

signals:
    void changed();

private:
    void choose(int index);

    std::vector<Preset> m_presets;
    Clock m_clock;
    std::pair<QString, QString> m_ends; ///< As they were last entered.
    QComboBox *m_box;
    QLineEdit *m_since;
    QLineEdit *m_until;
};

} // namespace batchscope
