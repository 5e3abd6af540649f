#include "widgets/shell/preferencesdialog.h"

#include "models/support/kubenames.h"
#include "models/support/platform/sessionbus.h"
#include "widgets/kit/controls.h"

#include <QAbstractSpinBox>
#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QStackedWidget>
#include <QVBoxLayout>

#include <array>

namespace batchscope {

namespace {

QSpinBox *addNumber(QFormLayout &form, const QString &label, double value, qint64 most, const QString &suffix)
{
    auto *box = new QSpinBox;
    box->setButtonSymbols(QAbstractSpinBox::NoButtons);
    box->setRange(1, int(most));
    box->setValue(qRound(value));
    box->setSuffix(suffix);
    box->setFixedWidth(box->fontMetrics().averageCharWidth() * 17);
    form.addRow(label, box);
    return box;
}

QCheckBox *addChoice(QFormLayout &form, const QString &text, bool chosen)
{
    auto *box = new QCheckBox(text);
    box->setChecked(chosen);
    form.addRow(QString(), box);
    return box;
}

void addHeading(QFormLayout &form, const QString &text)
{
    QLabel *heading = makeLabel(text, "heading");
    heading->setContentsMargins(0, form.rowCount() > 0 ? 8 : 0, 0, 0);
    form.addRow(heading);
}

/// Returns the box's value, or `before` if the box still shows that value rounded. The settings file may hold
/// a fraction, which a box cannot show.
double unlessUntouched(const QSpinBox &box, double before)
{
    return box.value() == std::max(qRound(before), box.minimum()) ? before : box.value();
}

} // namespace

PreferencesDialog::PreferencesDialog(const SettingsValues &values, const QString &context, Section first,
                                     Check check, const StoreForm::Help &storeHelp, QWidget *parent)
    : QDialog(parent), m_before(values), m_check(std::move(check)), m_problem(makeParagraph("problem"))
{
    setWindowTitle(tr("Preferences"));
    setAttribute(Qt::WA_DeleteOnClose);
    setMinimumWidth(fontMetrics().averageCharWidth() * 92);
    m_problem->setObjectName(u"problem"_s);

    auto *sections = new QStackedWidget;
    const auto addSection = [sections]() -> QFormLayout & {
        QFrame *card = makeCard();
        sections->addWidget(card);
        auto *form = new QFormLayout(card);
        form->setContentsMargins(16, 14, 16, 14);
        form->setSpacing(9);
        return *form;
    };
    addGeneral(addSection(), values);
    addContext(addSection(), values.context);
    addScraping(addSection(), values.context);
    QFormLayout &ofStore = addSection();
    addHeading(ofStore, tr("Prometheus, or a store like it"));
    m_store = new StoreForm(ofStore, values.context.prometheus, storeHelp);
    sections->setCurrentIndex(int(first));

    QStringList titles{tr("General")};
    if (!context.isEmpty())
        titles << asButtonText(plainLine(context, 40)) << tr("Its scraping") << tr("Its Prometheus");
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 14, 16, 14);
    layout->setSpacing(10);
    layout->addWidget(makeRow({new Segments(tr("Section"), titles, int(first),
                                            [sections](int index) { sections->setCurrentIndex(index); }),
                               nullptr}));
    layout->addWidget(sections, 1);
    layout->addLayout(makeSaveRow(*this, m_problem));
    const std::array<QWidget *, 4> firstFields{m_theme, m_namespaces, m_scraping, m_store->firstField()};
    firstFields.at(size_t(first))->setFocus();
}

void PreferencesDialog::addGeneral(QFormLayout &form, const SettingsValues &values)
{
    addHeading(form, tr("Desktop"));
    m_theme = makeComboBox(u"theme"_s, tr("Theme"));
    m_theme->addItems({tr("As the system"), tr("Light"), tr("Dark")});
    m_theme->setCurrentIndex(int(values.preferences.theme));
    form.addRow(tr("Theme"), m_theme);
    m_notifyFindings =
        addChoice(form, tr("Notify me of new findings"), values.preferences.notifiesOfFindings);
    m_notifyFailures = addChoice(form, tr("Notify me of failed jobs"), values.preferences.notifiesOfFailures);
    for (QCheckBox *choice : {m_notifyFindings, m_notifyFailures})
        form.setRowVisible(choice, canShowNotifications());

    addHeading(form, tr("Fleet and usage"));
    auto *names = new QPushButton(tr("Aliases, groups and recording…"));
    names->setAutoDefault(false);
    connect(names, &QPushButton::clicked, this, &PreferencesDialog::contextsWanted);
    form.addRow(tr("Contexts"), makeRow({names, nullptr}));
    m_teamLabel = addField(form, tr("Team label"), u"teamLabel"_s, values.preferences.teamLabel,
                           tr("Without one, a team is a namespace"));

    m_ownerKeys =
        addField(form, tr("Owner keys"), u"ownerKeys"_s,
                 values.preferences.ownerKeys == usualOwnerKeys() ? QString()
                                                                  : values.preferences.ownerKeys.join(u", "),
                 tr("Labels or annotations that name who submitted a job. Empty for the usual ones"));
    m_prices = addField(form, tr("Price of a GPU-hour"), u"prices"_s, values.preferences.prices.toText(),
                        tr("Such as NVIDIA-H100-80GB-HBM3=4.1, *=2"));
    m_currency =
        addField(form, tr("Currency"), u"currency"_s, values.preferences.prices.currency, tr("Such as USD"));

    addHeading(form, tr("History"));
    m_days = addNumber(form, tr("Days to keep"), double(values.history.retention.count()),
                       mostHistory.retention.count(), {});
    m_mebibytes = addNumber(form, tr("Size for each cluster"), double(values.history.mebibytes),
                            mostHistory.mebibytes, tr(" MiB"));
}

void PreferencesDialog::addContext(QFormLayout &form, const ContextSettings &settings)
{
    addHeading(form, tr("Access"));
    m_namespaces = addField(form, tr("Namespaces to read"), u"namespaces"_s, settings.namespaces.join(u", "),
                            tr("Where your role does not cover the whole cluster"));
    m_offersImport =
        addChoice(form, tr("Offer to store its credentials in the keychain"), !settings.importDeclined);

    m_keepsLogTails =
        addChoice(form, tr("Keep the end of a failed job's log in history. Logs can hold secrets."),
                  settings.keepsLogTails);
    addHeading(form, tr("Load"));
    m_hot = addNumber(form, tr("A node is hot above"), settings.load.hotPercent, 100, tr("%"));
    m_cold = addNumber(form, tr("A node is cold below"), settings.load.coldPercent, 100, tr("%"));
    m_idle = addNumber(form, tr("A GPU is idle under"), settings.load.idlePercent, 100, tr("%"));
    m_idleMinutes =
        addNumber(form, tr("For at least"), toSeconds(settings.load.idleFor) / 60, 24h / 1min, tr(" min"));
}

void PreferencesDialog::addScraping(QFormLayout &form, const ContextSettings &settings)
{
    addHeading(form, tr("Scraping"));
    m_scraping =
        addChoice(form, tr("Scrape operators' and GPU exporters' /metrics pages"), settings.scraping);
    m_targets = new QPlainTextEdit(settings.scrapeTargets.join(u'\n'));
    m_targets->setPlaceholderText(tr("One a line: a URL, or a selector and port such as app=gateway 9090"));
    m_targets->setTabChangesFocus(true);
    m_targets->setFixedHeight(fontMetrics().height() * 5);
    form.addRow(tr("Other targets"), m_targets);
    m_serviceAccount = addField(form, tr("Kueue's ServiceAccount"), u"serviceAccount"_s,
                                settings.kueueServiceAccount, tr("Such as batchscope-metrics"));
}

SettingsValues PreferencesDialog::edited() const
{
    SettingsValues values = m_before;
    values.preferences.theme = ThemeChoice(m_theme->currentIndex());
    values.preferences.notifiesOfFindings = m_notifyFindings->isChecked();
    values.preferences.notifiesOfFailures = m_notifyFailures->isChecked();
    values.preferences.teamLabel = m_teamLabel->text().trimmed();
    if (m_ownerKeys->isModified()) {
        const QStringList keys = m_ownerKeys->text().replace(u',', u' ').split(u' ', Qt::SkipEmptyParts);
        values.preferences.ownerKeys = keys.isEmpty() ? usualOwnerKeys() : keys;
    }
    Prices &prices = values.preferences.prices;
    prices = {m_currency->text().trimmed(), Prices::parse(m_prices->text()).value_or(prices.gpuHour)};
    values.history = {std::chrono::days(m_days->value()), m_mebibytes->value()};
    applyTo(values.context);
    return values;
}

void PreferencesDialog::applyTo(ContextSettings &settings) const
{
    settings.namespaces = parseNamespaces(m_namespaces->text()).value_or(settings.namespaces);
    settings.importDeclined = !m_offersImport->isChecked();
    settings.keepsLogTails = m_keepsLogTails->isChecked();
    const LoadRules &load = m_before.context.load;
    settings.load = {
        unlessUntouched(*m_hot, load.hotPercent), unlessUntouched(*m_cold, load.coldPercent),
        unlessUntouched(*m_idle, load.idlePercent),
        Duration(qRound64(unlessUntouched(*m_idleMinutes, toSeconds(load.idleFor) / 60) * 60'000))};

    settings.scraping = m_scraping->isChecked();
    settings.scrapeTargets.clear();
    for (const QString &line : m_targets->toPlainText().split(u'\n')) {
        if (!line.trimmed().isEmpty())
            settings.scrapeTargets.append(line.trimmed());
    }
    settings.kueueServiceAccount = m_serviceAccount->text().trimmed();
    settings.prometheus = m_store->edited();
}

QString PreferencesDialog::prometheusToken() const
{
    return m_store->token();
}

void PreferencesDialog::accept()
{
    if (const Result<void> valid =
            parseNamespaces(m_namespaces->text())
                .and_then([&](const QStringList &) { return checkLabelKey(m_teamLabel->text().trimmed()); })
                .and_then([&] { return Prices::parse(m_prices->text()); })
                .and_then([&](const QMap<QString, double> &) { return m_check(edited().context); }))
        QDialog::accept();
    else
        m_problem->setText(valid.error().message);
}

} // namespace batchscope
