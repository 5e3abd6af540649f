#include "widgets/shell/storeform.h"

#include "widgets/kit/controls.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QStyle>

namespace batchscope {

StoreForm::StoreForm(QFormLayout &form, PrometheusSettings settings, Help help)
    : QObject(&form),
      m_before(std::move(settings)),
      m_help(std::move(help)),
      m_address(makeComboBox(u"prometheusServices"_s, tr("Address"))),
      m_headers(new QPlainTextEdit),
      m_outcome(makeParagraph())
{
    m_address->setEditable(true);
    m_address->setInsertPolicy(QComboBox::NoInsert);
    m_address->setCompleter(nullptr);
    m_address->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_address->addItems(m_help.addresses);
    m_address->setCurrentIndex(-1);
    m_address->setEditText(m_before.address);
    m_address->lineEdit()->setObjectName(u"prometheusAddress"_s);
    m_address->lineEdit()->setAccessibleName(m_address->accessibleName());
    m_address->lineEdit()->setPlaceholderText(m_help.addresses.isEmpty()
                                                  ? tr("A URL, or namespace/service:port")
                                                  : tr("Type a URL, or choose a Service of this cluster"));
    form.addRow(tr("Address"), m_address);
    m_selector = addField(form, tr("Selector"), u"prometheusSelector"_s, m_before.selector,
                          tr("Such as cluster=\"prod\", if the store holds several clusters"));
    m_context = addField(form, tr("Context label"), u"prometheusContext"_s, m_before.context,
                         tr("If serve calls this context by another name"));
    m_token =
        addField(form, tr("Token or password"), u"prometheusToken"_s, {},
                 m_before.tokenInKeychain ? tr("In the keychain") : tr("Optional; goes into the keychain"));
    m_token->setEchoMode(QLineEdit::Password);
    m_tokenCommand = addField(form, tr("Token command"), u"tokenCommand"_s, m_before.tokenCommand,
                              tr("Or a command that prints one"));
    m_username = addField(form, tr("User name"), u"prometheusUsername"_s, m_before.username,
                          tr("Only for Basic authentication"));

    for (const auto &[name, value] : m_before.headers.asKeyValueRange())
        m_headers->appendPlainText(name + u": "_s + value);
    m_headers->setObjectName(u"prometheusHeaders"_s);
    m_headers->setPlaceholderText(tr("One a line, such as X-Scope-OrgID: team. No secrets."));
    m_headers->setTabChangesFocus(true);
    m_headers->setFixedHeight(m_headers->fontMetrics().height() * 7 / 2);
    form.addRow(tr("Headers"), m_headers);
    m_caFile = addField(form, tr("CA file"), u"prometheusCaFile"_s, m_before.caFile,
                        tr("A PEM file, if your own CA signed the store's certificate"));
    addTest(form);
}

void StoreForm::addTest(QFormLayout &form)
{
    auto *button = new QPushButton(tr("Test"));
    button->setAutoDefault(false);
    m_outcome->setObjectName(u"storeTest"_s);
    m_outcome->setAlignment(Qt::AlignTop);
    // Reserve four lines, because the dialog does not grow when the label's text wraps.
    m_outcome->setMinimumHeight(m_outcome->fontMetrics().lineSpacing() * 4);
    form.addRow(button, m_outcome);

    connect(button, &QPushButton::clicked, this, [this] {
        if (edited().address.isEmpty()) {
            showOutcome(tr("Give an address first."), true);
            return;
        }
        showOutcome(tr("Asking the store…"), false);
        // Test without the typed token if there is a token command, because the command takes precedence once
        // the settings are saved.
        m_test.setFuture(m_help.test(edited(), edited().tokenCommand.isEmpty() ? token() : QString()));
    });
    connect(&m_test, &QFutureWatcherBase::finished, this, [this] {
        if (m_outcome->text().isEmpty())
            return;
        const Result<QString> outcome =
            m_test.isCanceled() ? fail(tr("A store can be tested only while its context is connected."))
                                : m_test.result();
        showOutcome(outcome ? *outcome : outcome.error().message, !outcome);
    });
    // Clear the outcome when a field changes, because it holds only for the values that were tested.
    for (const QLineEdit *field :
         {m_address->lineEdit(), m_selector, m_token, m_tokenCommand, m_username, m_caFile})
        connect(field, &QLineEdit::textChanged, m_outcome, &QLabel::clear);
    connect(m_headers, &QPlainTextEdit::textChanged, m_outcome, &QLabel::clear);
}

void StoreForm::showOutcome(const QString &text, bool isProblem)
{
    m_outcome->setProperty("role", isProblem ? u"problem"_s : QString());
    m_outcome->style()->polish(m_outcome);
    m_outcome->setText(text);
    m_outcome->setMinimumHeight(
        std::max(m_outcome->minimumHeight(), m_outcome->heightForWidth(m_outcome->width())));
}

PrometheusSettings StoreForm::edited() const
{
    const QString address = m_address->currentText().trimmed();
    const bool keepsToken = m_before.tokenInKeychain && address == m_before.address;
    PrometheusSettings settings{.address = address,
                                .tokenCommand = m_tokenCommand->text().trimmed(),
                                .tokenInKeychain = !address.isEmpty() && (keepsToken || !token().isEmpty()),
                                .context = m_context->text().trimmed(),
                                .selector = m_selector->text().trimmed(),
                                .username = m_username->text().trimmed(),
                                .caFile = m_caFile->text().trimmed()};
    for (const QString &line : m_headers->toPlainText().split(u'\n')) {
        if (!line.trimmed().isEmpty())
            settings.headers.insert(line.section(u':', 0, 0).trimmed(), line.section(u':', 1).trimmed());
    }
    return settings;
}

QString StoreForm::token() const
{
    return m_token->text().trimmed();
}

QWidget *StoreForm::firstField() const
{
    return m_address;
}

} // namespace batchscope
