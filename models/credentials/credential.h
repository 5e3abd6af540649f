#pragma once

#include "models/credentials/execplugin.h"

namespace batchscope {

/// The context's credential as it is now: reads its files again, or runs its plugin. Blocks.
Result<Credential> obtainCredential(const Context &context, const PluginRun &run);

/// The value of the Authorization header, if the credential has one.
QByteArray authorizationOf(const Credential &credential);

/// Says whom the server refused, and why if the credential shows it.
QString explainRefusal(const Context &context, const Credential &credential);

/// When the user's token or client certificate stops working, if it says. It is the later, if there are both.
std::optional<Timestamp> expiryOf(const User &user);

/// As far as their certificates, tokens and user names say. An opaque token says nothing.
bool nameDifferentUsers(const User &one, const User &other);

/// A sentence, if the client certificate is outside its dates.
QString certificateDateProblem(const Credential &credential);

} // namespace batchscope
