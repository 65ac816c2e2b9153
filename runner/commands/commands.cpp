#include "runner/commands/commands.h"
