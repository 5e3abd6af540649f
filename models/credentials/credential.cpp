#include "models/credentials/credential.h"

#include "models/credentials/keychain.h"
#include "models/kubeconfig/entries.h"
#include "models/support/format.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QSslCertificate>

namespace batchscope {
namespace {

/// The claims of a JWT. Empty if the token is not a JWT.
QJsonObject claimsOf(const QString &token)
{
    return QJsonDocument::fromJson(
               QByteArray::fromBase64(token.section(u'.', 1, 1).toLatin1(), QByteArray::Base64UrlEncoding))
        .object();
}

std::optional<Timestamp> expiryOfJwt(const QString &token)
{
    const qint64 seconds = claimsOf(token).value(u"exp").toInteger(-1);
    constexpr qint64 year9999 = 253'370'764'800;
    if (seconds < 0 || seconds > year9999)
        return std::nullopt;
    return Timestamp(std::chrono::seconds(seconds));
}

Result<Credential> fromStorage(User user, const PluginRun &run)
{
    if (!user.keychainToken.isEmpty()) {
        const Result<QString> token = Keychain(Keychain::usualPatience, run.stop).read(user.keychainToken);
        if (!token)
            return fail(ErrorKind::LoginRequired,
                        tr("Its token could not be read. %1").arg(token.error().message));
        user.token = *token;
    }
    if (const Result<void> read = readUserFiles(user); !read)
        return fail(ErrorKind::LoginRequired, read.error().message);
    Credential credential{user.token, user.username, user.password, user.certificatePem, user.keyPem};
    if (!credential.token.isEmpty() || user.oidcIdToken.isEmpty())
        return credential;

    credential.token = user.oidcIdToken;
    credential.expires = expiryOfJwt(user.oidcIdToken);
    // Refreshing it here would spend the refresh token, and so could log kubectl out.
    if (credential.expires && *credential.expires <= systemNow()) {
        return fail(ErrorKind::LoginRequired,
                    tr("The OIDC ID token expired on %1. Run kubectl once to renew it, or use kubelogin.")
                        .arg(formatTime(*credential.expires)));
    }
    return credential;
}

} // namespace

Result<Credential> obtainCredential(const Context &context, const PluginRun &run)
{
    // As in kubectl, nothing secret travels without TLS.
    if (context.cluster.server.scheme() != u"https" && !context.user.maySignInWithoutTls)
        return Credential{};
    Result<Credential> credential = context.user.usesPlugin()
                                        ? runExecPlugin(*context.user.exec, context.cluster, run)
                                        : fromStorage(context.user, run);
    if (credential &&
        std::ranges::any_of(std::as_const(credential->token), [](QChar c) { return c < u' '; })) {
        return fail(ErrorKind::LoginRequired,
                    tr("The token of \"%1\" has a line break or another control character in it.")
                        .arg(context.userName));
    }
    if (credential && !context.user.tokenIsPasswordOf.isEmpty()) {
        credential->username = context.user.tokenIsPasswordOf;
        credential->password = std::exchange(credential->token, {});
    }
    return credential;
}

QByteArray authorizationOf(const Credential &credential)
{
    if (!credential.token.isEmpty())
        return "Bearer " + credential.token.toUtf8();
    if (!credential.username.isEmpty())
        return "Basic " + QString(credential.username + u':' + credential.password).toUtf8().toBase64();
    return {};
}

std::optional<Timestamp> expiryOf(const User &user)
{
    const std::optional<Timestamp> ofToken = expiryOfJwt(user.token);
    const QSslCertificate certificate(user.certificatePem);
    if (user.certificatePem.isEmpty() || certificate.isNull())
        return ofToken;
    if (!user.token.isEmpty() && !ofToken)
        return std::nullopt;
    return std::max(ofToken, std::optional(toTimestamp(certificate.expiryDate())));
}

bool nameDifferentUsers(const User &one, const User &other)
{
    const auto subjectsOf = [](const User &user) {
        return std::array{
            QSslCertificate(user.certificatePem).subjectInfo(QSslCertificate::CommonName).value(0),
            claimsOf(user.token).value(u"sub").toString(), user.username};
    };
    return !std::ranges::equal(subjectsOf(one), subjectsOf(other),
                               [](const QString &left, const QString &right) {
                                   return left.isEmpty() || right.isEmpty() || left == right;
                               });
}

QString certificateDateProblem(const Credential &credential)
{
    if (credential.certificatePem.isEmpty())
        return {};
    const QSslCertificate certificate(credential.certificatePem);
    if (certificate.isNull())
        return {};
    if (const Timestamp end = toTimestamp(certificate.expiryDate()); end < systemNow())
        return tr("The client certificate expired on %1.").arg(formatTime(end));
    if (const Timestamp start = toTimestamp(certificate.effectiveDate()); start > systemNow())
        return tr("The client certificate is not valid before %1.").arg(formatTime(start));
    return {};
}

QString explainRefusal(const Context &context, const Credential &credential)
{
    const QString server = context.cluster.server.toString();
    if (authorizationOf(credential).isEmpty() && credential.keyPem.isEmpty()) {
        return tr("%1 wants credentials (401 Unauthorized), and the context \"%2\" sends none.")
            .arg(server, context.name);
    }
    QString reason = certificateDateProblem(credential);
    if (const std::optional<Timestamp> end = expiryOfJwt(credential.token); end && *end < systemNow())
        reason = tr("The token expired on %1.").arg(formatTime(*end));
    const QString what = !credential.keyPem.isEmpty()  ? tr("client certificate")
                         : !credential.token.isEmpty() ? tr("token")
                                                       : tr("password");
    return tr("%1 refused the %2 of the user \"%3\" (401 Unauthorized). %4")
        .arg(server, what, context.userName, reason)
        .trimmed();
}

} // namespace batchscope
