#pragma once

#include "bot/state/bot_state.hpp"

namespace benchwarmer::bot {

// Services::authoriseUpload. An Actions OIDC token is good only for the repository and commit that
// the bot dispatched its run to measure.
std::optional<UploadGrant> authoriseUpload(BotState& bot, const std::string& bearer,
                                           const std::string& fullName, const std::string& commit);

// Services::onUpload and Services::onPart.
void handleUpload(BotState& bot, int64_t repositoryId, const std::string& commit);

}  // namespace benchwarmer::bot
