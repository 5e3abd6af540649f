#pragma once

#include <QUrl>

namespace batchscope {

/// The URL's port, or else the usual one of http or https.
int effectivePort(const QUrl &url);

/// Whether the two URLs have the same scheme, host and port.
bool isSameOrigin(const QUrl &one, const QUrl &other);

bool isOnThisComputer(const QUrl &url);

} // namespace batchscope
