"""Users, their keys, and who may touch which link."""

import pytest

from harness import unique, wait_until

pytestmark = pytest.mark.core


def test_a_key_works_at_once_in_either_header(web_stack):
    key = web_stack.new_user().key
    for headers in {"Authorization": f"bearer {key}"}, {"X-Api-Key": key}:
        web_stack.client().shorten(headers=headers)


def test_a_call_without_a_good_key_is_a_401_and_changes_nothing(web_stack, web_api):
    code, alias = web_api.shorten()["code"], unique()
    almost = web_api.key[:-1] + ("A" if web_api.key[-1] != "A" else "B")
    for value in None, "Bearer", f"Bearer {almost}", f"Basic {web_api.key}", "Bearer " + "k" * 5000:
        stranger = web_stack.client(headers={"Authorization": value})
        reply = stranger.try_shorten(customAlias=alias)
        reply.problem(401)
        assert reply.headers["WWW-Authenticate"].startswith("Bearer")
        stranger.delete(f"/{code}").problem(401)
    web_api.visit(alias).expect(404)
    web_api.visit(code).expect(302)


def test_another_users_link_looks_like_none_but_an_admin_may_delete_it(stack, api):
    code, other = api.shorten()["code"], stack.new_user()
    assert other.delete(f"/{code}").problem(404)["code"] == \
        other.delete(f"/{unique()}").problem(404)["code"]
    api.visit(code).expect(302)

    stack.new_user(admin=True).delete(f"/{code}").expect(200)
    api.visit(code).expect(410)
    other.delete(f"/{code}").problem(404)


def test_keys_and_passwords_are_kept_only_as_hashes(stack):
    user = stack.new_user(password="correct horse battery")
    user.shorten()
    rows = stack.sql("shard0", "SELECT * FROM users JOIN api_keys ON user_id = users.id "
                               "WHERE name = %s", user.name)
    assert len(rows) == 1
    kept = repr(rows) + repr(stack.redis().keys()) + stack.log() + stack.log("access")
    kept += stack.ctl("key", "list", user.name).stdout
    assert user.key[-16:] not in kept and user.password not in kept


def test_a_revoked_key_and_a_disabled_user_are_shut_out_but_their_links_stay(stack):
    careless, leaver = stack.new_user(), stack.new_user()
    links = [careless.shorten(), leaver.shorten()]
    [(key_id,)] = stack.sql("shard0", "SELECT api_keys.id FROM api_keys JOIN users "
                                      "ON user_id = users.id WHERE name = %s", careless.name)
    spare = stack.client(stack.ctl("key", "create", careless.name).stdout.strip())
    stack.ctl("key", "revoke", key_id)
    stack.ctl("user", "disable", leaver.name)

    for user in careless, leaver:
        wait_until(lambda: all(user.try_shorten().status == 401 for _ in range(4)),
                   "every worker to refuse the key", interval=0.3)
    spare.shorten()
    for link in links:
        assert spare.visit(link["code"]).location == link["longUrl"]


def test_user_set_makes_an_admin(stack, api):
    code, promoted = api.shorten()["code"], stack.new_user()
    stack.ctl("user", "set", promoted.name, "--admin")
    wait_until(lambda: promoted.delete(f"/{code}").status == 200, "the new right")


def test_user_list_shows_a_new_user(stack, api):
    [line] = [line for line in stack.ctl("user", "list").stdout.splitlines() if api.name in line]
    assert api.email in line


def test_key_create_prints_the_key_alone(stack, api):
    output = stack.ctl("key", "create", api.name).stdout
    assert output.split() == [output[:-1]] and len(output) > 32 and output[:-1] != api.key


def test_brevisctl_names_what_is_wrong_with_a_user(stack, api):
    fresh = unique()
    for arguments, cause in [
            (["user", "add", api.name, "--email", f"{fresh}@example.com"], api.name),
            (["user", "add", fresh, "--email", api.email], api.email),
            (["user", "add", fresh], "--email"),
            (["user", "add", fresh, "--email", "no-at-sign"], "mail"),
            (["user", "add", fresh, "--email", f"{fresh}@example.com", "--rate", "fast"], "rate"),
            (["key", "create", fresh], fresh),
            (["user", "disable", fresh], fresh)]:
        result = stack.ctl(*arguments, check=False)
        assert result.returncode != 0 and cause in result.stderr and not result.stdout, arguments
    assert fresh not in stack.ctl("user", "list").stdout
