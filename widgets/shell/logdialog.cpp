#include "widgets/shell/logdialog.h"

#include "models/support/format.h"
#include "models/support/limits.h"
#include "models/support/logtext.h"
#include "widgets/kit/controls.h"
#include "widgets/kit/saving.h"
#include "widgets/kit/textsearch.h"
#include "widgets/kit/textview.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>

namespace batchscope {

using namespace Qt::StringLiterals;

LogDialog::LogDialog(const JobLogs &logs, Fetch fetch, QWidget *parent)
    : QDialog(parent),
      m_fetch(std::move(fetch)),
      m_source(logs.first),
      m_podBox(makeComboBox(u"logPod"_s, tr("Pod"))),
      m_containerBox(makeComboBox(u"logContainer"_s, tr("Container"))),
      m_previous(new QCheckBox(tr("Previous run"))),
      m_follow(new QCheckBox(tr("Follow"))),
      m_text(new LogView(u"log"_s)),
      m_search(new TextSearch(*m_text, this)),
      m_state(new ElidedLabel("muted"))
{
    setWindowTitle(tr("Logs of %1").arg(plainLine(logs.job)));
    setAttribute(Qt::WA_DeleteOnClose);
    resize(QSize(fontMetrics().averageCharWidth() * 180, parent->height()).boundedTo(parent->size() * 0.9));
    for (const QString &pod : logs.pods)
        m_podBox->addItem(
            pod == logs.firstToFail ? tr("%1 (failed first)").arg(plainLine(pod)) : plainLine(pod), pod);
    m_podBox->setCurrentIndex(m_podBox->findData(m_source.pod));
    m_podBox->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_podBox->setMaximumWidth(width() / 2);
    widenPopup(*m_podBox);
    m_previous->setChecked(m_source.isPrevious);
    m_follow->setChecked(logs.isRunning);
    m_state->setObjectName(u"logState"_s);
    layOut(logs.job);

    connect(m_podBox, &QComboBox::activated, this, [this] { choosePod(m_podBox->currentData().toString()); });
    connect(m_containerBox, &QComboBox::activated, this, &LogDialog::chooseContainer);
    connect(m_previous, &QCheckBox::clicked, this, &LogDialog::read);
    connect(m_follow, &QCheckBox::clicked, this, [this](bool follows) {
        if (follows) {
            read();
            return;
        }
        stopReading();
        m_state->setText(tr("Stopped. Newer lines are not shown."));
    });
    connect(&m_listing, &QFutureWatcherBase::finished, this, &LogDialog::offerContainers);
    connect(&m_opening, &QFutureWatcherBase::finished, this, [this] {
        m_feed = m_opening.isCanceled() ? nullptr : m_opening.result();
        if (m_feed)
            m_tick.start(40ms);
    });
    m_tick.callOnTimeout(this, &LogDialog::takeLines);
    m_recount.setSingleShot(true);
    m_recount.callOnTimeout(m_search, &TextSearch::recount);
    choosePod(m_source.pod);
}

LogDialog::~LogDialog()
{
    stopReading();
}

void LogDialog::layOut(const QString &job)
{
    QLabel *heading = makeParagraph("heading");
    heading->setText(plainLine(job));
    auto *saveButton = new QPushButton(tr("Save…"));
    auto *close = new QPushButton(tr("Close"));
    for (QPushButton *button : {saveButton, close})
        button->setAutoDefault(false);
    connect(saveButton, &QPushButton::clicked, this, &LogDialog::save);
    connect(close, &QPushButton::clicked, this, &QDialog::reject);

    auto *choices = new QHBoxLayout;
    choices->setSpacing(10);
    for (QWidget *control : std::initializer_list<QWidget *>{m_podBox, m_containerBox, m_previous, m_follow})
        choices->addWidget(control);
    choices->addStretch();
    auto *bar = new QHBoxLayout;
    bar->addWidget(m_search->field());
    bar->addWidget(m_search->status(), 1);
    bar->addWidget(m_state, 4);
    bar->addWidget(saveButton);
    bar->addWidget(close);
    m_state->setAlignment(Qt::AlignRight | Qt::AlignVCenter);

    auto *layout = new QVBoxLayout(this);
    layout->addWidget(heading);
    layout->addLayout(choices);
    layout->addWidget(m_text, 1);
    layout->addLayout(bar);
    m_search->field()->setFocus();
}

void LogDialog::choosePod(const QString &pod)
{
    stopReading();
    m_source.pod = pod;
    m_text->restart();
    m_text->setPlaceholderText(tr("Loading…"));
    m_containerBox->clear();
    m_containers.clear();
    m_state->clear();
    m_listing.setFuture(m_fetch.containers(m_source));
}

void LogDialog::offerContainers()
{
    const Containers containers =
        m_listing.isCanceled() ? fail(tr("Its context is not open.")) : m_listing.result();
    if (!containers || containers->empty()) {
        showProblem(containers ? tr("The pod has no containers.") : containers.error().message);
        return;
    }
    m_containers = *containers;
    for (const LoggingContainer &container : m_containers)
        m_containerBox->addItem(plainLine(container.name), container.name);
    // Keep the container's name when the pod changes, because the operator compares the same container across
    // pods.
    m_containerBox->setCurrentIndex(std::max(m_containerBox->findData(m_source.container), 0));
    widenPopup(*m_containerBox);
    chooseContainer();
}

void LogDialog::chooseContainer()
{
    const LoggingContainer &container = m_containers.at(size_t(m_containerBox->currentIndex()));
    m_source.container = container.name;
    m_previous->setEnabled(container.hasPreviousRun);
    m_previous->setChecked(m_previous->isChecked() && container.hasPreviousRun);
    read();
}

void LogDialog::read()
{
    if (m_containers.empty())
        return;
    stopReading();
    m_source.isPrevious = m_previous->isChecked();
    m_follow->setEnabled(!m_source.isPrevious);
    const bool follows = m_follow->isChecked() && !m_source.isPrevious;
    m_text->restart();
    m_text->setPlaceholderText(follows ? tr("Waiting for the first line…") : tr("Loading…"));
    m_state->setText(follows ? tr("Following") : QString());
    m_opening.setFuture(m_fetch.log(m_source, follows));
}

void LogDialog::stopReading()
{
    m_tick.stop();
    if (m_opening.future().resultCount() > 0)
        m_opening.result()->close();
    m_opening.future().cancel();
    m_opening.setFuture({});
    m_feed.reset();
}

void LogDialog::takeLines()
{
    // Take a limited amount at each tick, because more would stall the window.
    constexpr qsizetype mostAtOnce = qsizetype(64) * 1024;
    const LogFeed::Piece piece = m_feed->take(mostAtOnce);
    if (piece.skippedBytes > 0)
        m_text->addLines(
            tr("[%1 of the log are left out here.]").arg(formatBytes(double(piece.skippedBytes))));
    if (!piece.lines.isEmpty()) {
        m_text->addLines(plainLog(piece.lines));
        if (!m_recount.isActive())
            m_recount.start(500ms);
    }
    if (!piece.end)
        return;
    m_tick.stop();
    if (!*piece.end) {
        showProblem(piece.end->error().message);
        return;
    }
    const qint64 lines = m_text->document()->isEmpty() ? 0 : m_text->blockCount();
    const QString count = lines >= limits::logLinesShown ? tr("The last %1 lines").arg(formatCount(lines))
                                                         : countOf(lines, "line", "lines");
    m_text->setPlaceholderText(tr("The log is empty."));
    m_state->setText(m_follow->isChecked() && !m_source.isPrevious ? tr("%1 · the log has ended").arg(count)
                                                                   : count);
}

void LogDialog::showProblem(const QString &message)
{
    const bool isEmpty = m_text->document()->isEmpty();
    m_text->setPlaceholderText(tr("The log cannot be read. %1").arg(plainLine(message)));
    m_state->setText(isEmpty ? QString() : tr("The log broke off. %1").arg(plainLine(message)));
}

void LogDialog::save()
{
    const QString name = u"%1-%2%3.log"_s.arg(asFileName(m_source.pod), asFileName(m_source.container),
                                              m_source.isPrevious ? u"-previous"_s : QString());
    offerToSave(
        this, name, [text = m_text->toPlainText()] { return QString(text + u'\n').toUtf8(); },
        [this](const Result<QString> &saved) { m_state->setText(saved ? *saved : saved.error().message); });
}

} // namespace batchscope
