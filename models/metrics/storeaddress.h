#pragma once

#include "models/support/json.h"
#include "models/support/result.h"

#include <QUrl>

namespace batchscope {

/// Where a Prometheus-compatible server is: at a URL, or a Service behind the API server's proxy.
struct StoreAddress {
    struct Service {
        QString namespaceName;
        QString name;
        QString port;
        bool usesTls = false;
    };

    QUrl url; ///< Empty for a Service.
    std::optional<Service> service;
    QString path; ///< The percent-encoded path before /api/v1, without a trailing slash.
    QList<std::pair<QString, QString>> parameters;

    /// A URL, or "namespace/[https:]name:port[/path][?parameters]".
    static Result<StoreAddress> parse(const QString &text);

    /// `path`, preceded for a Service by the path of the API server's proxy to that Service.
    QString fullPath() const;
    /// Whether a pod in that namespace would reach this same server at that URL.
    bool isAt(const QUrl &other, const QString &fromNamespace) const;
};

/// The address of a Service that has the name and port of a stock install of a store. Otherwise empty.
QString storeAddressOf(const JsonValue &service);

} // namespace batchscope
