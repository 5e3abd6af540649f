#include "widgets/kit/periodpicker.h"

#include "widgets/kit/controls.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QLineEdit>

namespace batchscope {

PeriodPicker::Preset PeriodPicker::Preset::last(const QString &label, const QString &span)
{
    return {label, [span](QDate /*today*/) { return std::pair(span, QString()); }};
}

PeriodPicker::PeriodPicker(const QString &name, std::vector<Preset> presets, int chosen, Clock clock)
    : m_presets(std::move(presets)),
      m_clock(std::move(clock)),
      m_box(makeComboBox(name + u"Period"_s, tr("Period"))),
      m_since(makeField(name + u"Since"_s, tr("Since"), 21)),
      m_until(makeField(name + u"Until"_s, tr("Until now"), 21))
{
    for (const Preset &preset : m_presets)
        m_box->addItem(preset.label);
    m_box->addItem(tr("Other period"));
    connect(m_box, &QComboBox::activated, this, &PeriodPicker::choose);

    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(8);
    layout->addWidget(m_box);
    for (QLineEdit *field : {m_since, m_until}) {
        field->setToolTip(tr("A span such as 7d, or a time such as 2026-12-21 or 2026-12-21T09:00"));
        connect(field, &QLineEdit::editingFinished, this, [this] {
            if (m_since->isVisible())
                choose(int(m_presets.size()));
        });
        layout->addWidget(field);
    }
    choose(chosen);
}

void PeriodPicker::choose(int index)
{
    const bool isPreset = size_t(index) < m_presets.size();
    if (isPreset) {
        const auto [since, until] = m_presets[size_t(index)].ends(toDateTime(m_clock()).date());
        m_since->setText(since);
        m_until->setText(until);
    }
    for (QLineEdit *field : {m_since, m_until})
        field->setVisible(!isPreset);
    m_box->setCurrentIndex(index);
    m_ends = {m_since->text(), m_until->text()};
    emit changed();
}

void PeriodPicker::setEnds(const std::pair<QString, QString> &ends)
{
    m_since->setText(ends.first);
    m_until->setText(ends.second);
    const QDate today = toDateTime(m_clock()).date();
    const auto same =
        std::ranges::find(m_presets, ends, [today](const Preset &preset) { return preset.ends(today); });
    choose(int(same - m_presets.begin()));
}

Result<Period> PeriodPicker::period() const
{
    return parsePeriod(m_ends.first, m_ends.second, m_clock()).map_error([](Error error) {
        error.message.replace(u"--since"_s, tr("Since")).replace(u"--until"_s, tr("Until"));
        return error;
    });
}

std::vector<PeriodPicker::Preset> PeriodPicker::usagePresets()
{
    const auto lastWeek = [](QDate today) {
        return std::pair(u"7d"_s, today.addDays(1 - today.dayOfWeek()).toString(Qt::ISODate));
    };
    const auto lastMonth = [](QDate today) {
        const QDate first = today.addDays(1 - today.day());
        return std::pair(first.addMonths(-1).toString(Qt::ISODate), first.toString(Qt::ISODate));
    };
    return {Preset::last(tr("Last 24 h"), u"24h"_s),
            Preset::last(tr("Last 7 days"), u"7d"_s),
            {tr("Last calendar week"), lastWeek},
            Preset::last(tr("Last 30 days"), u"30d"_s),
            {tr("Last calendar month"), lastMonth}};
}

} // namespace batchscope
