#include "safety/hop.h"
#include "unit.h"

TEST(a_redirect_is_read_as_a_browser_reads_it)
{
    static const struct {
        long status;
        const char *location, *refresh, *next;
    } cases[] = {
        {301, "HTTP://b.example/x", "", "HTTP://b.example/x"},
        {302, "//b.example/x", "", "https://b.example/x"},
        {302, "/\\b.example/x?\\", "", "https://b.example/x?\\"},
        {302, "/\t//b.example", "", "https://b.example"},
        {302, "http:b.example", "", "http://b.example"},
        {302, "https:b.example", "", "https://a.example:8/d/b.example"},
        {303, "/x y/é", "", "https://a.example:8/x%20y/%C3%A9"},
        {307, "../x", "", "https://a.example:8/d/../x"},
        {308, "?x", "", "https://a.example:8/d/e?x"},
        {302, "#x", "", "https://a.example:8/d/e?f/g#x"},
        {302, "file:///etc/hosts", "", NULL},
        {302, "gopher://b.example/", "", NULL},
        {302, "", "", NULL},
        {200, "/x", "", NULL},
        {200, "", "0; URL = '//b.example/x'y", "https://b.example/x"},
        {404, "", "1.5,/x", "https://a.example:8/x"},
        {200, "", "30", NULL},
        {200, "", "soon", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct hop hop = {"https://a.example:8/d/e?f/g#h",
                          cases[i].status,
                          cases[i].location,
                          cases[i].refresh,
                          "",
                          ""};
        CHECK_TEXT(*hop.location ? hop.location : hop.refresh, hop_next(&hop, &unit_arena),
                   cases[i].next);
    }
    struct hop bare = {"http://a.example", 302, "x", "", "", ""};
    CHECK_TEXT("no path", hop_next(&bare, &unit_arena), "http://a.example/x");
}

TEST(a_program_is_known_by_its_type_or_its_name)
{
    static const char binary[] = "application/octet-stream";
    static const struct {
        const char *name, *path;
        long status;
        const char *type, *disposition;
        bool executable;
    } cases[] = {
        {"type", "/get", 200, "Application/X-MSDownload; x=y", "", true},
        {"path", "/Setup.%45XE?v=1", 200, binary, "", true},
        {"path and no type", "/a.apk", 200, "", "", true},
        {"file name", "/get", 200, "text/plain", "attachment; filename=\"a;b.scr\"", true},
        {"second file name", "/get", 200, binary,
         "attachment; filename=a.txt; filename*=UTF-8''a%2Emsi.", true},
        {"text that is saved", "/a.bat", 200, "text/plain", "attachment", true},
        {"a page about a program", "/wiki/cmd.exe", 200, "text/html", "", false},
        {"a missing program", "/a.exe", 404, binary, "", false},
        {"a document", "/a.exe.pdf", 200, binary, "attachment; filename=exe", false},
        {"a name in the query", "/get?a.exe", 200, binary, "", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct hop hop = {.url = arena_format(&unit_arena, "http://a.example%s", cases[i].path),
                          .status = cases[i].status,
                          .content_type = cases[i].type,
                          .disposition = cases[i].disposition};
        CHECK_NUMBER(cases[i].name, hop_is_executable(&hop, &unit_arena), cases[i].executable);
    }
}
