AM_CPPFLAGS = -include config.h -D_GNU_SOURCE -I$(srcdir)/src -Isrc \
	-DSYSCONFDIR='"$(sysconfdir)"' \
	$(FCGI_CFLAGS) $(HIREDIS_CFLAGS) $(MYSQL_CFLAGS) $(JSON_CFLAGS) $(SODIUM_CFLAGS) \
	$(INIH_CFLAGS) $(IDN2_CFLAGS) $(CURL_CFLAGS) $(MAXMINDDB_CFLAGS) $(QRENCODE_CFLAGS) \
	$(PNG_CFLAGS) $(PROTOBUF_CFLAGS) $(CUNIT_CFLAGS)
AM_CFLAGS = $(BREVIS_CFLAGS)
AM_LDFLAGS = $(BREVIS_LDFLAGS)
ARFLAGS = cr
LDADD = libbrevis.a $(FCGI_LIBS) $(HIREDIS_LIBS) $(MYSQL_LIBS) $(JSON_LIBS) $(SODIUM_LIBS) \
	$(INIH_LIBS) $(IDN2_LIBS) $(UNISTRING_LIBS) $(CURL_LIBS) $(MAXMINDDB_LIBS) \
	$(QRENCODE_LIBS) $(PNG_LIBS) $(PROTOBUF_LIBS) $(CSV_LIBS)

sbin_PROGRAMS = brevisd
bin_PROGRAMS = brevisctl
noinst_LIBRARIES = libbrevis.a
EXTRA_PROGRAMS =
BUILT_SOURCES =
dist_pkgdata_DATA =
CLEANFILES = embedded_files.c
EXTRA_DIST = README.md .clang-format .clang-tidy conf/brevis.conf src/util/embed.sh $(embedded) parts

brevisd_SOURCES = src/cmd/brevisd.c
brevisctl_SOURCES = \
	src/cmd/brevisctl.c src/cmd/brevisctl.h \
	src/cmd/ctl_domain.c \
	src/cmd/ctl_key.c \
	src/cmd/ctl_link.c \
	src/cmd/ctl_migrate.c \
	src/cmd/ctl_user.c

libbrevis_a_SOURCES = src/util/macros.h \
	src/util/address.c src/util/address.h \
	src/util/arena.c src/util/arena.h \
	src/util/breaker.c src/util/breaker.h \
	src/util/buffer.c src/util/buffer.h \
	src/util/clock.c src/util/clock.h \
	src/util/embedded.c src/util/embedded.h \
	src/util/file.c src/util/file.h \
	src/util/log.c src/util/log.h \
	src/util/memory.c src/util/memory.h \
	src/util/password.c src/util/password.h \
	src/util/queue.c src/util/queue.h \
	src/util/settings.c src/util/settings.h \
	src/util/settings_table.c src/util/settings_table.h \
	src/util/shared_lock.c src/util/shared_lock.h \
	src/util/shared_table.c src/util/shared_table.h \
	src/util/text.c src/util/text.h \
	src/util/thread.c src/util/thread.h \
	src/util/timestamp.c src/util/timestamp.h \
	src/link/code.c src/link/code.h \
	src/link/host.c src/link/host.h \
	src/link/labels.c src/link/labels.h \
	src/link/link.c src/link/link.h \
	src/link/long_url.c src/link/long_url.h \
	src/link/permutation.c src/link/permutation.h \
	src/link/snowflake.c src/link/snowflake.h \
	src/store/buckets.c src/store/buckets.h \
	src/store/changes.c src/store/changes.h \
	src/store/claims.c src/store/claims.h \
	src/store/connection.c src/store/connection.h \
	src/store/counter.c src/store/counter.h \
	src/store/db.c src/store/db.h \
	src/store/directory.c src/store/directory.h \
	src/store/job_runs.c src/store/job_runs.h \
	src/store/keys.c src/store/keys.h \
	src/store/link_rows.c src/store/link_rows.h \
	src/store/links.c src/store/links.h \
	src/store/routing.c src/store/routing.h \
	src/store/schema.c src/store/schema.h \
	src/store/statement.c src/store/statement.h \
	src/store/store.c src/store/store.h \
	src/store/users.c src/store/users.h \
	src/cache/dial.c src/cache/dial.h \
	src/cache/entry.c src/cache/entry.h \
	src/cache/link_cache.c src/cache/link_cache.h \
	src/cache/redis.c src/cache/redis.h \
	src/cache/token_bucket.c src/cache/token_bucket.h \
	src/service/codes.c src/service/codes.h \
	src/service/commons.c src/service/commons.h \
	src/service/domains.c src/service/domains.h \
	src/service/keys.c src/service/keys.h \
	src/service/limits.c src/service/limits.h \
	src/service/manage.c src/service/manage.h \
	src/service/metrics.c src/service/metrics.h \
	src/service/problem.c src/service/problem.h \
	src/service/replay.c src/service/replay.h \
	src/service/resolve.c src/service/resolve.h \
	src/service/service.c src/service/service.h \
	src/service/shorten.c src/service/shorten.h \
	src/service/target.c src/service/target.h \
	src/service/users.c src/service/users.h \
	src/http/access.c src/http/access.h \
	src/http/body.c src/http/body.h \
	src/http/exchange.c src/http/exchange.h \
	src/http/form.c src/http/form.h \
	src/http/handle_links.c src/http/handle_links.h \
	src/http/handle_site.c src/http/handle_site.h \
	src/http/handle_visit.c src/http/handle_visit.h \
	src/http/link_json.c src/http/link_json.h \
	src/http/link_members.c src/http/link_members.h \
	src/http/pages.c src/http/pages.h \
	src/http/request.c src/http/request.h \
	src/http/respond.c src/http/respond.h \
	src/http/routes.c src/http/routes.h \
	src/server/account.c src/server/account.h \
	src/server/call.c src/server/call.h \
	src/server/fastcgi.c src/server/fastcgi.h \
	src/server/generation.c src/server/generation.h \
	src/server/housekeeper.c src/server/housekeeper.h \
	src/server/lanes.c src/server/lanes.h \
	src/server/listener.c src/server/listener.h \
	src/server/master.c src/server/master.h \
	src/server/refresher.c src/server/refresher.h \
	src/server/worker.c src/server/worker.h \
	src/cmd/arguments.c src/cmd/arguments.h \
	src/cmd/program.c src/cmd/program.h

# Text that is compiled in.
embedded = \
	sql/001_shard.sql \
	sql/002_home.sql \
	sql/003_links.sql \
	src/http/pages/blocked-safe-browsing.html \
	src/http/pages/blocked-web-risk.html \
	src/http/pages/blocked.html \
	src/http/pages/confirm.html \
	src/http/pages/gone.html \
	src/http/pages/home.html \
	src/http/pages/layout.html \
	src/http/pages/not-found.html \
	src/http/pages/password.html \
	src/http/pages/preview-guarded.html \
	src/http/pages/preview.html \
	src/http/pages/too-long.html \
	src/http/pages/too-many.html \
	src/http/pages/unavailable.html
nodist_libbrevis_a_SOURCES = embedded_files.c
embedded_files.c: $(embedded) src/util/embed.sh Makefile
	$(AM_V_GEN)$(SHELL) $(srcdir)/src/util/embed.sh $(srcdir) $(embedded) >$@.new && mv $@.new $@

check_PROGRAMS = unit-tests
TESTS = unit-tests
unit_tests_CPPFLAGS = $(AM_CPPFLAGS) -DSOURCE_DIRECTORY='"$(abs_srcdir)"'
unit_tests_LDADD = $(LDADD) $(CUNIT_LIBS)
unit_tests_SOURCES = tests/unit/main.c tests/unit/unit.h \
	tests/unit/code_test.c \
	tests/unit/link_test.c \
	tests/unit/long_url_test.c \
	tests/unit/settings_test.c \
	tests/unit/statement_test.c \
	tests/unit/timestamp_test.c

# The settings hold passwords, so only their owner and group may read them. Ones that are there
# already stay as they are.
settings_file = $(DESTDIR)$(sysconfdir)/brevis/brevis.conf
install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(sysconfdir)/brevis'
	test -e '$(settings_file)' || test -h '$(settings_file)' || \
	    $(INSTALL) -m 640 $(srcdir)/conf/brevis.conf '$(settings_file)'
uninstall-local:
	if cmp -s $(srcdir)/conf/brevis.conf '$(settings_file)'; then rm '$(settings_file)'; fi

include parts/stack.am
include parts/clicks.am
include parts/safety.am
include parts/reshard.am
include parts/import.am
include parts/api.am
include parts/console.am
include parts/package.am
include parts/monitor.am
