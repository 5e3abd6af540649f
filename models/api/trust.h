#pragma once

#include "models/kubeconfig/context.h"

#include <QSslCertificate>
#include <QSslConfiguration>
#include <QSslError>

namespace batchscope {

/// Which servers are trusted. Qt's own rules differ from kubectl's, and these bring them into line.

/// Trusts the cluster's CA data alone, or else the system's roots with SSL_CERT_FILE and SSL_CERT_DIR.
Result<void> applyTrust(QSslConfiguration &tls, const Cluster &cluster);

/// The name that the server's certificate must have, and that is sent as SNI.
QString nameToVerify(const Cluster &cluster);

/// Whether the server's name is among the certificate's alternative names. Qt also accepts the common name,
/// so this must be asked before anything is sent.
bool isIssuedFor(const QSslCertificate &certificate, const Cluster &cluster);

/// Why the server's certificate was refused, in whole sentences.
Error trustFailure(const QList<QSslError> &errors, const QList<QSslCertificate> &chain,
                   const Cluster &cluster);

} // namespace batchscope
