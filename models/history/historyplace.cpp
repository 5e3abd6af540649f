#include "models/history/historyplace.h"

#include "models/history/database.h"
#include "models/support/storedfile.h"

#include <QCryptographicHash>
#include <QDir>
#include <QJsonArray>
#include <QSslCertificate>
#include <QStandardPaths>

namespace batchscope {
namespace {

constexpr auto clusterPrefix = "cluster-"_L1;

QString digestOf(const QByteArray &bytes)
{
    return QString::fromLatin1(QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex().first(24));
}

QString pathNamed(const QString &name)
{
    return historyFolder() + u'/' + name + u".sqlite"_s;
}

/// A record that a context reached a cluster.
struct Visit {
    QString clusterId;
    QString address; ///< A digest of the server and CA, which also names a file.
    QString context;
    QString sourceFile;
    QString server;
    QStringList authorities; ///< A digest of each certificate in the CA bundle.

    static Visit of(const HistoryOwner &owner, const QString &clusterId = {})
    {
        Visit visit{clusterId, digestOf(owner.server.toEncoded() + '\n' + owner.caPem.simplified()),
                    owner.context, owner.sourceFile, owner.server.toString()};
        for (const QSslCertificate &certificate : QSslCertificate::fromData(owner.caPem))
            visit.authorities.append(digestOf(certificate.toDer()));
        return visit;
    }

    bool isBySameContextAs(const Visit &other) const
    {
        return context == other.context && address == other.address;
    }

    /// Whether this is the context of `other` before its CA bundle changed or its server moved. The context's
    /// name alone is not enough, since installers give every cluster the same name.
    bool isByAnEarlierFormOf(const Visit &other) const
    {
        const auto isShared = [&](const QString &authority) { return other.authorities.contains(authority); };
        return context == other.context && (server == other.server || sourceFile == other.sourceFile) &&
               std::ranges::any_of(authorities, isShared);
    }
};

StoredFile visitsFile()
{
    return {historyFolder() + u"/clusters.json"_s, 1};
}

/// The latest first.
std::vector<Visit> visitsIn(const QJsonObject &content)
{
    std::vector<Visit> visits;
    for (const QJsonValue entry : content.value(u"visits").toArray())
        visits.push_back({entry[u"cluster"].toString(), entry[u"address"].toString(),
                          entry[u"context"].toString(), entry[u"sourceFile"].toString(),
                          entry[u"server"].toString(), toStringList(entry[u"authorities"])});
    return visits;
}

Result<void> changeVisits(const std::function<void(std::vector<Visit> &)> &edit)
{
    makeFolderFor(visitsFile().path());
    return visitsFile().change([&](QJsonObject &content) {
        std::vector<Visit> visits = visitsIn(content);
        edit(visits);
        QJsonArray entries;
        for (const Visit &visit : visits)
            entries.append(QJsonObject{{u"cluster"_s, visit.clusterId},
                                       {u"address"_s, visit.address},
                                       {u"context"_s, visit.context},
                                       {u"sourceFile"_s, visit.sourceFile},
                                       {u"server"_s, visit.server},
                                       {u"authorities"_s, QJsonArray::fromStringList(visit.authorities)}});
        content.insert(u"visits", entries);
    });
}

Result<QString> clusterIdIn(const QString &path)
{
    return HistoryDatabase::open(path, true).and_then([](const auto &database) {
        return database->clusterId();
    });
}

HistoryPlace placeOf(const Visit &ours, const QString &clusterId)
{
    return {pathNamed(clusterId.isEmpty() ? ours.address : clusterPrefix + digestOf(clusterId.toUtf8())),
            clusterId, pathNamed(ours.address)};
}

/// Finds the place from the last visit to this address and CA, or else from the file that is named after
/// them.
HistoryPlace placeByAddress(const Visit &ours, const std::vector<Visit> &visits)
{
    if (const auto last = std::ranges::find(visits, ours.address, &Visit::address); last != visits.end())
        return placeOf(ours, last->clusterId);
    const QString path = pathNamed(ours.address);
    return placeOf(ours, QFile::exists(path) ? clusterIdIn(path).value_or(QString()) : QString());
}

} // namespace

QString historyFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + u"/batchscope/history"_s;
}

void makeFolderFor(const QString &historyPath)
{
    const QString folder = QFileInfo(historyPath).path();
    if (!QDir(folder).exists() && QDir().mkpath(folder))
        QFile::setPermissions(folder, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
}

void keepPrivate(const QString &historyPath)
{
    // SQLite gives a write-ahead log that it creates later the same mode as the database file.
    const QFileInfo file(historyPath);
    for (const QFileInfo &one : file.dir().entryInfoList({file.fileName() + u'*'}, QDir::Files)) {
        if ((one.permissions() &
             (QFile::ReadGroup | QFile::WriteGroup | QFile::ReadOther | QFile::WriteOther)) != 0)
            QFile::setPermissions(one.filePath(), one.permissions() & (QFile::ReadOwner | QFile::WriteOwner));
    }
}

QStringList HistoryPlace::strays() const
{
    QStringList found;
    if (clusterId.isEmpty())
        return found;
    const QString addressPattern = u"[0-9a-f]"_s.repeated(24) + u".sqlite"_s;
    for (const QFileInfo &file :
         QFileInfo(path).dir().entryInfoList({addressPattern}, QDir::Files, QDir::Time)) {
        // A file that cannot be read stays with its address, where its failure is reported.
        const QString id = clusterIdIn(file.filePath()).value_or(QString());
        if (id == clusterId || (id.isEmpty() && file.filePath() == addressPath))
            found.append(file.filePath());
    }
    return found;
}

QStringList HistoryPlace::files() const
{
    return QFile::exists(path) ? QStringList{path} + strays() : strays();
}

Result<HistoryPlace> lastHistoryPlace(const HistoryOwner &owner)
{
    // In a folder that cannot be read, every file would seem to be absent.
    if (const QFileInfo folder(historyFolder());
        folder.exists() && !(folder.isReadable() && folder.isExecutable()))
        return fail(ErrorKind::Unavailable, tr("The folder %1 is not readable.").arg(folder.filePath()));
    return visitsFile().read().map(visitsIn).map([ours = Visit::of(owner)](const std::vector<Visit> &visits) {
        const auto own =
            std::ranges::find_if(visits, [&](const Visit &one) { return one.isBySameContextAs(ours); });
        if (own != visits.end())
            return placeOf(ours, own->clusterId);
        const HistoryPlace byAddress = placeByAddress(ours, visits);
        const auto earlier =
            std::ranges::find_if(visits, [&](const Visit &one) { return one.isByAnEarlierFormOf(ours); });
        const bool isKnown = !byAddress.clusterId.isEmpty() || QFile::exists(byAddress.path);
        return isKnown || earlier == visits.end() ? byAddress : placeOf(ours, earlier->clusterId);
    });
}

Result<HistoryPlace> historyPlaceOf(const HistoryOwner &owner, const QString &clusterId)
{
    const Visit ours = Visit::of(owner);
    if (!clusterId.isEmpty())
        return placeOf(ours, clusterId);
    return visitsFile().read().map(
        [&](const QJsonObject &content) { return placeByAddress(ours, visitsIn(content)); });
}

Result<void> rememberCluster(const HistoryOwner &owner, const QString &clusterId)
{
    const Visit ours = Visit::of(owner, clusterId);
    const auto isOurs = [&](const Visit &one) { return one.isBySameContextAs(ours); };
    const std::vector<Visit> known = visitsIn(visitsFile().read().value_or(QJsonObject()));
    if (const auto last = std::ranges::find_if(known, isOurs);
        last != known.end() && last->clusterId == clusterId)
        return {};
    return changeVisits([&](std::vector<Visit> &visits) {
        std::erase_if(visits, isOurs);
        visits.insert(visits.begin(), ours);
    });
}

Result<void> rememberAddress(const QString &strayPath, const QString &clusterId)
{
    return changeVisits([&, address = QFileInfo(strayPath).baseName()](std::vector<Visit> &visits) {
        if (std::ranges::count(visits, address, &Visit::address) == 0)
            visits.push_back({clusterId, address});
    });
}

QString HistoryOwner::spanOfMoments() const
{
    const QByteArray identity = QStringList{context, sourceFile, user}.join(u'\n').toUtf8();
    return momentsSpanPrefix +
           QString::fromLatin1(
               QCryptographicHash::hash(identity, QCryptographicHash::Sha256).toHex().first(16));
}

} // namespace batchscope
