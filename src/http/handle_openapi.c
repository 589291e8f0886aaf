#include "http/handle_openapi.h"

#include "http/respond.h"
#include "util/embedded.h"

void handle_openapi(struct exchange *ex)
{
    respond_with(ex, 200, "application/json");
    buffer_add_text(&ex->response.body, embedded_text("src/http/openapi.json"));
}
