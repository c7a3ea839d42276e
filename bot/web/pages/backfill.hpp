#pragma once

#include "bot/web/data/subjects.hpp"
#include "bot/web/view/html.hpp"

// Measuring past commits, from the repository's page.
namespace benchwarmer::web {

// How far a backfill has come; else the form, for someone who may write; else, while the history is
// empty, how to fill it.
Html backfillCard(const Site& site, const http::IncomingRequest& request,
                  const RepositorySubject& subject, bool historyIsEmpty);

void addBackfillRoute(const Site& site);

}  // namespace benchwarmer::web
