#include "models/api/tls.h"

#include "models/api/trust.h"

#include <QScopeGuard>
#include <QSslCertificate>
#include <QSslKey>

#include <openssl/err.h>
#include <openssl/pem.h>

namespace batchscope {
namespace {

template <typename T, auto release>
using Owned = std::unique_ptr<T, decltype([](T *pointer) { release(pointer); })>;

// Without this, OpenSSL would ask for a passphrase on the terminal.
int noPassphrase(char * /*buffer*/, int /*size*/, int /*writing*/, void * /*data*/)
{
    return -1;
}

template <typename Read>
auto readPem(const QByteArray &pem, Read read)
{
    const Owned<BIO, BIO_free> input(BIO_new_mem_buf(pem.constData(), int(pem.size())));
    return read(input.get(), nullptr, noPassphrase, nullptr);
}

/// Through OpenSSL, because QSslKey must be told the algorithm and knows no Ed25519.
Result<QSslKey> readKey(const Credential &credential)
{
    const auto clearErrors = qScopeGuard(ERR_clear_error);
    const Owned<X509, X509_free> certificate(readPem(credential.certificatePem, PEM_read_bio_X509));
    Owned<EVP_PKEY, EVP_PKEY_free> key(readPem(credential.keyPem, PEM_read_bio_PrivateKey));
    if (!certificate)
        return fail(tr("The client certificate is not a PEM certificate."));
    if (!key)
        return fail(tr("The client key is not a PEM private key, or is encrypted."));
    if (X509_check_private_key(certificate.get(), key.get()) != 1)
        return fail(tr("The client key does not belong to the client certificate."));
    return QSslKey(Qt::HANDLE(key.release()), QSsl::PrivateKey);
}

} // namespace

Result<QSslConfiguration> makeTlsConfiguration(const Cluster &cluster, const Credential &credential)
{
    if (cluster.server.scheme() != u"https")
        return QSslConfiguration();

    QSslConfiguration tls = QSslConfiguration::defaultConfiguration();
    if (const Result<void> trusted = applyTrust(tls, cluster); !trusted)
        return fail(trusted.error());
    if (!credential.keyPem.isEmpty()) {
        const Result<QSslKey> key = readKey(credential);
        if (!key)
            return fail(key.error());
        tls.setPrivateKey(*key);
        tls.setLocalCertificateChain(QSslCertificate::fromData(credential.certificatePem));
    }
    return tls;
}

} // namespace batchscope
