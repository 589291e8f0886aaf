#include <stdio.h>

#include "cmd/program.h"
#include "server/generation.h"
#include "server/master.h"

static bool check(struct settings *settings)
{
    struct node *node = node_new();
    struct generation *generation = generation_load(settings, node);
    bool good = generation;
    if (good) {
        printf("%s is valid\n", settings->path);
        generation_free(generation);
    }
    node_free(node);
    return good;
}

static bool serve(struct invocation *invocation)
{
    struct settings *settings = invocation->settings;
    invocation->settings = NULL;
    return invocation_option(invocation, "check") ? check(settings) : master_run(settings);
}

static const struct command commands[] = {
    {"",
     "",
     "",
     NEEDS_SETTINGS,
     serve,
     {{"check", NULL, "test the settings and the files they name, and exit"}}},
    {0},
};

int main(int argc, char **argv)
{
    struct program program = {"brevisd",
                              "Serves short links over FastCGI. SIGHUP reloads; SIGTERM drains.",
                              (const struct command *const[]){commands, NULL}};
    return program_run(&program, argc, argv);
}
