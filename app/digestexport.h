#pragma once

#include "models/session/session.h"
#include "widgets/kit/saving.h"

namespace batchscope {

/// Asks for a digest's period, clusters and format, and then where to save it. The session must outlive the
/// window.
void offerToSaveDigest(const Session &session, QWidget *window, const OnSaved &onSaved);

} // namespace batchscope
