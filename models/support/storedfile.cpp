#include "models/support/storedfile.h"

#include "models/support/files.h"
#include "models/support/limits.h"
#include "models/support/platform/filelock.h"

#include <QDir>
#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QStandardPaths>
#include <QStringDecoder>

namespace batchscope {
namespace {

/// Describes a syntax error with its line. Common mistakes get their own wording, since Qt's messages for
/// them say little.
QString explainSyntaxError(const QByteArray &text, const QJsonParseError &error)
{
    if (text.trimmed().isEmpty())
        return tr("it is empty");
    // Qt's offset lies at the character that it refused, or just behind it.
    const qsizetype at = std::clamp<qsizetype>(error.offset - 1, 0, text.size() - 1);
    const QByteArray before = text.first(at);
    const QString next = QString::fromUtf8(text.mid(at, 4));
    QString cause = error.errorString();
    if (next.contains(u"//") || next.contains(u"/*") || next.startsWith(u'#'))
        cause = tr("JSON allows no comments");
    else if (before.trimmed().endsWith(',') && (next.startsWith(u'}') || next.startsWith(u']')))
        cause = tr("JSON allows no comma after the last entry");
    else if (next.startsWith(u'\'') || next.contains(u'“') || next.contains(u'”'))
        cause = tr("JSON needs straight double quotes");
    else if (next.contains(QChar::Nbsp))
        cause = tr("there is a no-break space where a plain one belongs");
    else if (error.error == QJsonParseError::UnterminatedObject ||
             error.error == QJsonParseError::UnterminatedArray)
        cause = tr("a comma, a quote or a closing bracket is missing here or just before");
    return tr("line %1: %2").arg(before.count('\n') + 1).arg(cause);
}

} // namespace

StoredFile::StoredFile(QString path, int version) : m_path(std::move(path)), m_version(version) {}

Result<QByteArray> StoredFile::readText() const
{
    return readFile(m_path, limits::storedFileBytes)
        .and_then([this](const QByteArray &bytes) -> Result<QByteArray> {
            QStringDecoder decoder(QStringConverter::encodingForData(bytes).value_or(QStringConverter::Utf8));
            const QString text = decoder.decode(bytes);
            if (decoder.hasError())
                return fail(tr("%1 cannot be used: it is not UTF-8 text. Save it as UTF-8.").arg(m_path));
            return text.toUtf8();
        });
}

Result<QJsonObject> StoredFile::read() const
{
    const Result<QByteArray> text = readText();
    if (!text)
        return text.error().kind == ErrorKind::NotFound ? Result<QJsonObject>() : fail(text.error());
    const auto damaged = [this](const QString &cause) {
        return fail(tr("%1 is damaged: %2. It is left as it is until you mend it.").arg(m_path, cause));
    };

    QJsonParseError error{};
    const QJsonDocument document = QJsonDocument::fromJson(*text, &error);
    if (document.isNull())
        return damaged(explainSyntaxError(*text, error));
    if (!document.isObject())
        return damaged(tr("it must hold one JSON object, in braces"));
    QJsonObject content = document.object();
    const int version = content.contains(u"version") ? content.value(u"version").toInt() : 1;
    if (version < 1)
        return damaged(tr("\"version\" must be the number %1").arg(m_version));
    if (version > m_version) {
        return fail(tr("%1 has format version %2, which needs a newer Batchscope. It is left as it is.")
                        .arg(m_path, QString::number(version)));
    }
    return content;
}

Result<void> StoredFile::change(const std::function<void(QJsonObject &)> &edit) const
{
    QDir().mkpath(QFileInfo(m_path).path());
    FileLock lock(m_path + u".lock"_s);
    const Result<bool> locked = lock.lockWithin(5s);
    if (!locked)
        return fail(tr("Cannot write %1: %2.").arg(m_path, locked.error().message));
    if (!*locked)
        return fail(tr("Cannot write %1: another Batchscope is changing it.").arg(m_path));

    Result<QJsonObject> content = read();
    if (!content)
        return fail(content.error());
    edit(*content);
    content->insert(u"version", m_version);
    return replaceFile(m_path, QJsonDocument(*content).toJson());
}

QString configFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + u"/batchscope"_s;
}

QStringList toStringList(const QJsonValue &array)
{
    QStringList texts;
    for (const auto &item : array.toArray()) {
        if (item.isString())
            texts.append(item.toString());
    }
    return texts;
}

} // namespace batchscope
