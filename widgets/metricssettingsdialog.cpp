#include "widgets/metricssettingsdialog.h"

#include "widgets/controls.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSpinBox>

namespace batchscope {
namespace {

QLineEdit *makeField(const QString &objectName, const QString &text, const QString &hint)
{
    auto *field = new QLineEdit(text);
    field->setObjectName(objectName);
    field->setPlaceholderText(hint);
    return field;
}

QSpinBox *makeNumber(qint64 value, int most, const QString &suffix)
{
    auto *box = new QSpinBox;
    box->setButtonSymbols(QAbstractSpinBox::NoButtons);
    box->setRange(1, most);
    box->setValue(int(value));
    box->setSuffix(suffix);
    return box;
}

} // namespace

MetricsSettingsDialog::MetricsSettingsDialog(const ContextSettings &settings, HistoryLimits limits,
                                             Check check, QWidget *parent)
    : QDialog(parent),
      m_before(settings.prometheus),
      m_check(std::move(check)),
      m_scraping(new QCheckBox(tr("Scrape operators' /metrics pages"))),
      m_targets(new QPlainTextEdit(settings.scrapeTargets.join(u'\n'))),
      m_serviceAccount(
          makeField(u"serviceAccount"_s, settings.kueueServiceAccount, tr("Such as batchscope-metrics"))),
      m_address(makeField(u"prometheusAddress"_s, m_before.address, tr("A URL, or namespace/service:port"))),
      m_token(makeField(u"prometheusToken"_s, {},
                        m_before.tokenInKeychain ? tr("In the keychain")
                                                 : tr("Optional; goes into the keychain"))),
      m_tokenCommand(makeField(u"tokenCommand"_s, m_before.tokenCommand, tr("Or a command that prints one"))),
      m_context(makeField(u"prometheusContext"_s, m_before.context,
                          tr("If serve calls this context by another name"))),
      m_days(makeNumber(limits.retention.count(), int(mostHistory.retention.count()), tr(" days"))),
      m_mebibytes(makeNumber(limits.mebibytes, int(mostHistory.mebibytes), tr(" MiB"))),
      m_hot(makeNumber(qRound(settings.load.hotPercent), 100, tr("%"))),
      m_cold(makeNumber(qRound(settings.load.coldPercent), 100, tr("%"))),
      m_idle(makeNumber(qRound(settings.load.idlePercent), 100, tr("%"))),
      m_idleMinutes(makeNumber(settings.load.idleFor / 1min, 24h / 1min, tr(" min"))),
      m_problem(makeParagraph("problem"))
{
    setWindowTitle(tr("Metrics settings"));
    setAttribute(Qt::WA_DeleteOnClose);
    setMinimumWidth(fontMetrics().averageCharWidth() * 88);
    m_scraping->setChecked(settings.scraping);
    m_targets->setPlaceholderText(tr("One a line: a URL, or a selector and port such as app=gateway 9090"));
    m_targets->setTabChangesFocus(true);
    m_targets->setFixedHeight(fontMetrics().height() * 5);
    m_token->setEchoMode(QLineEdit::Password);
    m_problem->setObjectName(u"problem"_s);

    auto *form = new QFormLayout(this);
    form->setContentsMargins(18, 16, 18, 16);
    form->setSpacing(9);
    form->addRow(makeLabel(tr("Scraping"), "heading"));
    form->addRow(QString(), m_scraping);
    form->addRow(tr("Other targets"), m_targets);
    form->addRow(tr("Kueue's ServiceAccount"), m_serviceAccount);
    form->addRow(makeLabel(tr("Prometheus"), "heading"));
    form->addRow(tr("Address"), m_address);
    form->addRow(tr("Token"), m_token);
    form->addRow(tr("Token command"), m_tokenCommand);
    form->addRow(tr("Context label"), m_context);
    form->addRow(makeLabel(tr("Load"), "heading"));
    form->addRow(tr("A node is hot above"), m_hot);
    form->addRow(tr("A node is cold below"), m_cold);
    form->addRow(tr("A GPU is idle under"), m_idle);
    form->addRow(tr("For at least"), m_idleMinutes);
    form->addRow(makeLabel(tr("History, for every cluster"), "heading"));
    form->addRow(tr("Keep for"), m_days);
    form->addRow(tr("Size of each"), m_mebibytes);
    form->addRow(makeSaveRow(*this, m_problem));
}

void MetricsSettingsDialog::applyTo(ContextSettings &settings) const
{
    settings.scraping = m_scraping->isChecked();
    settings.load = {double(m_hot->value()), double(m_cold->value()), double(m_idle->value()),
                     1min * m_idleMinutes->value()};
    settings.scrapeTargets.clear();
    for (const QString &line : m_targets->toPlainText().split(u'\n')) {
        if (!line.trimmed().isEmpty())
            settings.scrapeTargets.append(line.trimmed());
    }
    settings.kueueServiceAccount = m_serviceAccount->text().trimmed();
    const QString address = m_address->text().trimmed();
    const bool keepsToken = m_before.tokenInKeychain && address == m_before.address;
    settings.prometheus = {address, m_tokenCommand->text().trimmed(),
                           !address.isEmpty() && (keepsToken || !prometheusToken().isEmpty()),
                           m_context->text().trimmed()};
}

HistoryLimits MetricsSettingsDialog::historyLimits() const
{
    return {std::chrono::days(m_days->value()), m_mebibytes->value()};
}

QString MetricsSettingsDialog::prometheusToken() const
{
    return m_token->text().trimmed();
}

void MetricsSettingsDialog::accept()
{
    ContextSettings entered;
    applyTo(entered);
    if (const Result<void> valid = m_check(entered))
        QDialog::accept();
    else
        m_problem->setText(valid.error().message);
}

} // namespace batchscope
