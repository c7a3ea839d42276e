#pragma once

#include <string_view>

#include "bot/login/sessions.hpp"

// GitHub's web flow, with PKCE. Beginning it costs the server no memory: the browser keeps a secret
// in a cookie, and the rest travels in `state`, so any number of tabs can be signing in at once.
namespace benchwarmer {

// The redirect to GitHub. The App must have a client secret.
http::Response beginGitHubSignIn(const Services& services, const Sessions& sessions,
                                 const http::IncomingRequest& request);

// These two read GitHub's redirect back. The path is known even if the sign-in failed.
std::string pathAskedFor(const http::IncomingRequest& request);
// Throws http::Error.
std::shared_ptr<Session> finishGitHubSignIn(const Services& services, const Sessions& sessions,
                                            const http::IncomingRequest& request);

}  // namespace benchwarmer
