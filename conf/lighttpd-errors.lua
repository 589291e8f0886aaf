-- Gives lighttpd's own errors the form that brevisd's have. lighttpd.conf runs it only on an error.
local request = lighty.r
local status = tonumber(request.req_env["REDIRECT_STATUS"]) or 404
local path = (request.req_attr["request.orig-uri"] or ""):match("^[^?]*")

local function answer(new_status, content_type, body)
    request.resp_header["Content-Type"] = content_type
    request.resp_header["Cache-Control"] = "no-store"
    request.resp_body.set({ body, "\n" })
    return new_status
end

local function problem(new_status, title, code, detail)
    local form = '{"title":"%s","status":%d,"code":"%s","detail":"%s"}'
    return answer(new_status, "application/problem+json", form:format(title, new_status, code, detail))
end

local function page(new_status, title, text)
    local form = '<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">'
        .. "<title>%s</title><h1>%s</h1><p>%s</p></html>"
    return answer(new_status, "text/html; charset=utf-8", form:format(title, title, text))
end

local function is_visit()
    return not (path:find("^/api/") or path:find("^/stats/") or path == "/shorten"
        or path == "/yourls-api.php")
end

if status == 413 then
    return problem(413, "Content Too Large", "too_large",
        "The body is too large: the limit is 64 KiB, or 16 MiB for POST /api/links.")
elseif status == 500 or status == 502 or status == 503 or status == 504 then
    request.resp_header["Retry-After"] = "2"
    if is_visit() then
        return page(503, "Try again shortly", "This link cannot be looked up just now.")
    end
    return problem(503, "Service Unavailable", "unavailable",
        "The service did not answer. Try again shortly.")
end
return page(status, "Error " .. status, "The web server cannot answer this request.")
