#include "bot/handlers/command.hpp"
