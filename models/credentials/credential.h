#pragma once

#include "models/credentials/execplugin.h"

namespace batchscope {

/// The context's credential as it is now: reads its files again, or runs its plugin. Blocks.
Result<Credential> obtainCredential(const Context &context, const PluginRun &run);

/// The value of the Authorization header, if the credential has one.
QByteArray authorizationOf(const Credential &credential);

/// Says whom the server refused, and why if the credential shows it.
QString explainRefusal(const Context &context, const Credential &credential);

/// When the user's token or client certificate expires, or the later time if there are both. Empty if that is
/// unknown, as for an opaque token.
std::optional<Timestamp> expiryOf(const User &user);

/// Whether the two users' certificates, tokens or user names show different identities. An opaque token shows
/// none.
bool nameDifferentUsers(const User &one, const User &other);

/// Says that the client certificate has expired or is not valid yet. Empty if neither is the case.
QString certificateDateProblem(const Credential &credential);

} // namespace batchscope
