#include "models/api/trust.h"

#include "models/support/files.h"
#include "models/support/format.h"
#include "models/support/limits.h"

#include <QDir>
#include <QHostAddress>
#include <QSslKey>

#include <openssl/x509v3.h>

#include <mutex>

namespace batchscope {

namespace {

/// OpenSSL trusts only a chain that ends in a certificate which signs itself, while kubectl trusts any that
/// it was given. Qt has no setting for that, so it is set in the parameters that OpenSSL verifies every
/// server by.
void letAnyGivenCertificateAnchorAChain()
{
    constexpr auto ofServers = "ssl_server";
    X509_VERIFY_PARAM *parameters = X509_VERIFY_PARAM_new();
    X509_VERIFY_PARAM_set1(parameters, X509_VERIFY_PARAM_lookup(ofServers));
    X509_VERIFY_PARAM_set1_name(parameters, ofServers);
    X509_VERIFY_PARAM_set_flags(parameters, X509_V_FLAG_PARTIAL_CHAIN);
    // The table takes it over.
    X509_VERIFY_PARAM_add0_table(parameters);
    // The first lookup sorts the table, which two threads must not do at once.
    X509_VERIFY_PARAM_lookup(ofServers);
}

/// As in kubectl, a file that holds no certificate is passed over.
QList<QSslCertificate> certificatesIn(const QString &path)
{
    return QSslCertificate::fromData(readFile(path, limits::credentialFileBytes).value_or(QByteArray()));
}

void addRootsOfEnvironment(QSslConfiguration &tls)
{
    const QString file = qEnvironmentVariable("SSL_CERT_FILE");
    const QStringList folders =
        qEnvironmentVariable("SSL_CERT_DIR").split(QDir::listSeparator(), Qt::SkipEmptyParts);
    if (file.isEmpty() && folders.isEmpty())
        return;
    // In Go, each variable replaces only its own source of roots. If just one is set, the other source still
    // gives all of the system's roots.
    QList<QSslCertificate> roots = file.isEmpty() || folders.isEmpty()
                                       ? QSslConfiguration::systemCaCertificates()
                                       : QList<QSslCertificate>();
    roots += certificatesIn(file);
    for (const QString &folder : folders) {
        for (const QFileInfo &entry : QDir(folder).entryInfoList(QDir::Files | QDir::Hidden))
            roots += certificatesIn(entry.filePath());
    }
    tls.setCaCertificates(roots);
}

/// OpenSSL lets a certificate sign others on its key usage alone, and kubectl does not.
bool signsWithoutBeingAnAuthority(const QSslCertificate &certificate)
{
    constexpr int onlyByKeyUsage = 4;
    return X509_check_ca(static_cast<X509 *>(certificate.handle())) == onlyByKeyUsage;
}

/// Describes a key or signature that is too weak, which Qt reports only as an unknown error. Empty if neither
/// is weak.
QString describeWeakness(const QSslCertificate &certificate)
{
    constexpr int fewestRsaBits = 2048;
    const QString name = plainLine(certificate.subjectDisplayName(), 80);
    const QSslKey key = certificate.publicKey();
    if (key.algorithm() == QSsl::Rsa && key.length() > 0 && key.length() < fewestRsaBits)
        return tr("The RSA key of \"%1\" has only %2 bits, which this system's OpenSSL refuses. That "
                  "certificate needs a key of at least %3 bits.")
            .arg(name, formatCount(key.length()), formatCount(fewestRsaBits));
    int digest = NID_undef;
    X509_get_signature_info(static_cast<X509 *>(certificate.handle()), &digest, nullptr, nullptr, nullptr);
    if (!certificate.isSelfSigned() && (digest == NID_sha1 || digest == NID_md5))
        return tr("\"%1\" is signed with %2, which is too weak.")
            .arg(name, QLatin1StringView(OBJ_nid2sn(digest)));
    return {};
}

/// Those of the cluster's authorities that the server's certificates name as their issuers.
QList<QSslCertificate> issuersOf(const QList<QSslCertificate> &chain, const Cluster &cluster)
{
    QList<QSslCertificate> issuers = QSslCertificate::fromData(cluster.caPem);
    issuers.removeIf([&](const QSslCertificate &one) {
        return std::ranges::count(chain, one.subjectDisplayName(), &QSslCertificate::issuerDisplayName) == 0;
    });
    return issuers;
}

QString describeCause(const QSslError &error, const QList<QSslCertificate> &chain, const Cluster &cluster)
{
    const QList<QSslCertificate> issuers = issuersOf(chain, cluster);
    if (error.error() == QSslError::UnspecifiedError) {
        for (const QSslCertificate &certificate : chain + issuers) {
            if (QString weakness = describeWeakness(certificate); !weakness.isEmpty())
                return weakness;
        }
    }
    // Qt leaves out an authority that has expired, and then finds no issuer.
    const auto hasExpired = [](const QSslCertificate &one) {
        return toTimestamp(one.expiryDate()) < systemNow();
    };
    if (!issuers.isEmpty() && std::ranges::all_of(issuers, hasExpired))
        return tr("The certificate authority that it was checked against expired on %1.")
            .arg(formatTime(toTimestamp(issuers.first().expiryDate())));
    if (std::ranges::any_of(issuers, signsWithoutBeingAnAuthority))
        return tr("Its issuer is no certificate authority, since it lacks basicConstraints with CA:TRUE.");
    if (error.error() == QSslError::UnspecifiedError)
        return tr("OpenSSL refuses it for a reason that is not passed on, such as a name constraint. "
                  "\"openssl s_client\" shows that reason.");
    return (cluster.isApiServer ? tr("%1. Check the cluster's certificate-authority.") : tr("%1."))
        .arg(error.errorString());
}

} // namespace

Result<void> applyTrust(QSslConfiguration &tls, const Cluster &cluster)
{
    static std::once_flag anchored;
    std::call_once(anchored, letAnyGivenCertificateAnchorAChain);
    if (cluster.insecure)
        tls.setPeerVerifyMode(QSslSocket::VerifyNone);
    if (cluster.caPem.isEmpty()) {
        addRootsOfEnvironment(tls);
        return {};
    }
    QList<QSslCertificate> authorities = QSslCertificate::fromData(cluster.caPem);
    if (authorities.isEmpty())
        return fail(tr("The cluster's certificate authority is not a PEM certificate."));
    authorities.removeIf(signsWithoutBeingAnAuthority);
    tls.setCaCertificates(authorities);
    return {};
}

QString nameToVerify(const Cluster &cluster)
{
    const QString name = cluster.tlsServerName.isEmpty() ? cluster.server.host() : cluster.tlsServerName;
    return name.endsWith(u'.') ? name.chopped(1) : name;
}

bool isIssuedFor(const QSslCertificate &certificate, const Cluster &cluster)
{
    if (certificate.isNull())
        return false;
    auto *x509 = static_cast<X509 *>(certificate.handle());
    const QString name = nameToVerify(cluster);
    if (QHostAddress address(name); !address.isNull()) {
        address.setScopeId({});
        return X509_check_ip_asc(x509, qPrintable(address.toString()), 0) == 1;
    }

    const QByteArray encoded = QUrl::toAce(name);
    return X509_check_host(x509, encoded.constData(), size_t(encoded.size()),
                           X509_CHECK_FLAG_NEVER_CHECK_SUBJECT | X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS,
                           nullptr) == 1;
}

Error trustFailure(const QList<QSslError> &errors, const QList<QSslCertificate> &chain,
                   const Cluster &cluster)
{
    const auto first = std::ranges::find_if(
        errors, [](const QSslError &error) { return error.error() != QSslError::HostNameMismatch; });
    const QString ofName = cluster.isApiServer
                               ? tr("The name \"%1\" is not among its subject alternative names. Check the "
                                    "server, or set tls-server-name.")
                               : tr("The name \"%1\" is not among its subject alternative names.");
    return {ErrorKind::Unreachable, tr("The certificate of %1 is not trusted. %2")
                                        .arg(cluster.server.toString(),
                                             first == errors.end() ? ofName.arg(nameToVerify(cluster))
                                                                   : describeCause(*first, chain, cluster))};
}

} // namespace batchscope
