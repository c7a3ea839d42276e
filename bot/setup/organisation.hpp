#pragma once

#include <string>
#include <string_view>

namespace benchwarmer {

// From a name, "@name", or the address of any of the organisation's pages or repositories. Empty if
// nothing was typed. Throws InputError if it names no organisation.
std::string typedOrganisation(std::string_view typed);

}  // namespace benchwarmer
