# The programs, and the library that they and the unit tests share.

sbin_PROGRAMS = brevisd
bin_PROGRAMS = brevisctl brevis-aggregate brevis-cleanup brevis-scan
brevisd_SOURCES = src/cmd/brevisd.c
brevis_aggregate_SOURCES = src/cmd/brevis-aggregate.c
brevis_cleanup_SOURCES = src/cmd/brevis-cleanup.c
brevis_scan_SOURCES = src/cmd/brevis-scan.c
brevisctl_SOURCES = \
	src/cmd/brevisctl.c src/cmd/brevisctl.h \
	src/cmd/ctl_clicks.c \
	src/cmd/ctl_doctor.c \
	src/cmd/ctl_domain.c \
	src/cmd/ctl_key.c \
	src/cmd/ctl_link.c \
	src/cmd/ctl_migrate.c \
	src/cmd/ctl_restore.c \
	src/cmd/ctl_shard.c src/cmd/ctl_shard.h \
	src/cmd/ctl_transfer.c \
	src/cmd/ctl_user.c

noinst_LIBRARIES = libbrevis.a
libbrevis_a_SOURCES = $(util) $(link) $(store) $(cache) $(clicks) $(safety) $(service) \
	$(transfer) $(http) $(server) $(doctor) \
	src/cmd/arguments.c src/cmd/arguments.h src/cmd/program.c src/cmd/program.h
nodist_libbrevis_a_SOURCES = embedded_files.c safe_browsing.pb-c.c safe_browsing.pb-c.h
CLEANFILES += $(nodist_libbrevis_a_SOURCES)

util = \
	src/util/address.c src/util/address.h \
	src/util/arena.c src/util/arena.h \
	src/util/breaker.c src/util/breaker.h \
	src/util/buffer.c src/util/buffer.h \
	src/util/clock.c src/util/clock.h \
	src/util/embedded.c src/util/embedded.h \
	src/util/file.c src/util/file.h \
	src/util/json.c src/util/json.h \
	src/util/log.c src/util/log.h \
	src/util/macros.h \
	src/util/memory.c src/util/memory.h \
	src/util/network.c src/util/network.h \
	src/util/password.c src/util/password.h \
	src/util/qr.c src/util/qr.h \
	src/util/queue.c src/util/queue.h \
	src/util/settings.c src/util/settings.h \
	src/util/settings_table.c src/util/settings_table.h \
	src/util/shared_lock.c src/util/shared_lock.h \
	src/util/shared_table.c src/util/shared_table.h \
	src/util/text.c src/util/text.h \
	src/util/thread.c src/util/thread.h \
	src/util/timestamp.c src/util/timestamp.h

link = \
	src/link/bucket_set.c src/link/bucket_set.h \
	src/link/code.c src/link/code.h \
	src/link/host.c src/link/host.h \
	src/link/labels.c src/link/labels.h \
	src/link/link.c src/link/link.h \
	src/link/long_url.c src/link/long_url.h \
	src/link/permutation.c src/link/permutation.h \
	src/link/search.c src/link/search.h \
	src/link/snowflake.c src/link/snowflake.h

store = \
	src/store/bucket_rows.c src/store/bucket_rows.h \
	src/store/bucket_tables.c src/store/bucket_tables.h \
	src/store/buckets.c src/store/buckets.h \
	src/store/census.c src/store/census.h \
	src/store/changes.c src/store/changes.h \
	src/store/claims.c src/store/claims.h \
	src/store/click_log.c src/store/click_log.h \
	src/store/click_positions.c src/store/click_positions.h \
	src/store/click_progress.c src/store/click_progress.h \
	src/store/click_stats.c src/store/click_stats.h \
	src/store/click_sums.c src/store/click_sums.h \
	src/store/connection.c src/store/connection.h \
	src/store/db.c src/store/db.h \
	src/store/directory.c src/store/directory.h \
	src/store/directory_file.c src/store/directory_file.h \
	src/store/export_pages.c src/store/export_pages.h \
	src/store/handover.c src/store/handover.h \
	src/store/imported_totals.c src/store/imported_totals.h \
	src/store/inspection.c src/store/inspection.h \
	src/store/installation.c src/store/installation.h \
	src/store/job_runs.c src/store/job_runs.h \
	src/store/journal.c src/store/journal.h \
	src/store/key_table.c src/store/key_table.h \
	src/store/keys.c src/store/keys.h \
	src/store/link_list.c src/store/link_list.h \
	src/store/link_rows.c src/store/link_rows.h \
	src/store/link_tally.c src/store/link_tally.h \
	src/store/links.c src/store/links.h \
	src/store/log_trim.c src/store/log_trim.h \
	src/store/lone_host.c src/store/lone_host.h \
	src/store/mover.c src/store/mover.h \
	src/store/option_file.c src/store/option_file.h \
	src/store/owner_walk.c src/store/owner_walk.h \
	src/store/restore.c src/store/restore.h \
	src/store/routing.c src/store/routing.h \
	src/store/scans.c src/store/scans.h \
	src/store/schema.c src/store/schema.h \
	src/store/statement.c src/store/statement.h \
	src/store/store.c src/store/store.h \
	src/store/sweep.c src/store/sweep.h \
	src/store/triggers.c src/store/triggers.h \
	src/store/users.c src/store/users.h

cache = \
	src/cache/dial.c src/cache/dial.h \
	src/cache/entry.c src/cache/entry.h \
	src/cache/inspection.c src/cache/inspection.h \
	src/cache/link_cache.c src/cache/link_cache.h \
	src/cache/redis.c src/cache/redis.h \
	src/cache/token_bucket.c src/cache/token_bucket.h

clicks = \
	src/clicks/agent.c src/clicks/agent.h \
	src/clicks/agent_memo.c src/clicks/agent_memo.h \
	src/clicks/aggregator.c src/clicks/aggregator.h \
	src/clicks/breakdown.c src/clicks/breakdown.h \
	src/clicks/click.c src/clicks/click.h \
	src/clicks/country.c src/clicks/country.h \
	src/clicks/pass.c src/clicks/pass.h \
	src/clicks/posting.c src/clicks/posting.h \
	src/clicks/recorder.c src/clicks/recorder.h \
	src/clicks/referrer.c src/clicks/referrer.h \
	src/clicks/shipper.c src/clicks/shipper.h \
	src/clicks/spool.c src/clicks/spool.h \
	src/clicks/tally.c src/clicks/tally.h

safety = \
	src/safety/blocklist.c src/safety/blocklist.h \
	src/safety/canonical.c src/safety/canonical.h \
	src/safety/expressions.c src/safety/expressions.h \
	src/safety/feed.c src/safety/feed.h \
	src/safety/follow.c src/safety/follow.h \
	src/safety/google.c src/safety/google.h \
	src/safety/guard.c src/safety/guard.h \
	src/safety/hop.c src/safety/hop.h \
	src/safety/own_site.c src/safety/own_site.h \
	src/safety/safe_browsing.c src/safety/safe_browsing.h \
	src/safety/threat.h \
	src/safety/web_client.c src/safety/web_client.h \
	src/safety/web_risk.c src/safety/web_risk.h

service = \
	src/service/accounts.c src/service/accounts.h \
	src/service/browse.c src/service/browse.h \
	src/service/cleanup.c src/service/cleanup.h \
	src/service/click_tail.c src/service/click_tail.h \
	src/service/codes.c src/service/codes.h \
	src/service/commons.c src/service/commons.h \
	src/service/domains.c src/service/domains.h \
	src/service/gate.c src/service/gate.h \
	src/service/inspect.c src/service/inspect.h \
	src/service/keys.c src/service/keys.h \
	src/service/limits.c src/service/limits.h \
	src/service/manage.c src/service/manage.h \
	src/service/metrics.c src/service/metrics.h \
	src/service/move_plan.c src/service/move_plan.h \
	src/service/owner_blocks.c src/service/owner_blocks.h \
	src/service/problem.c src/service/problem.h \
	src/service/recovery.c src/service/recovery.h \
	src/service/repeats.c src/service/repeats.h \
	src/service/replay.c src/service/replay.h \
	src/service/reshard.c src/service/reshard.h \
	src/service/resolve.c src/service/resolve.h \
	src/service/scan.c src/service/scan.h \
	src/service/service.c src/service/service.h \
	src/service/shard_status.c src/service/shard_status.h \
	src/service/short_url.c src/service/short_url.h \
	src/service/shorten.c src/service/shorten.h \
	src/service/stats.c src/service/stats.h \
	src/service/target.c src/service/target.h \
	src/service/users.c src/service/users.h

transfer = \
	src/transfer/arrivals.c src/transfer/arrivals.h \
	src/transfer/cells.c src/transfer/cells.h \
	src/transfer/columns.c src/transfer/columns.h \
	src/transfer/dates.c src/transfer/dates.h \
	src/transfer/draft.c src/transfer/draft.h \
	src/transfer/export.c src/transfer/export.h \
	src/transfer/import.c src/transfer/import.h \
	src/transfer/import_log.c src/transfer/import_log.h \
	src/transfer/ledger.c src/transfer/ledger.h \
	src/transfer/read_json.c \
	src/transfer/read_table.c \
	src/transfer/reader.c src/transfer/reader.h \
	src/transfer/roster.c src/transfer/roster.h \
	src/transfer/source.c src/transfer/source.h

http = \
	src/http/access.c src/http/access.h \
	src/http/api_json.c src/http/api_json.h \
	src/http/body.c src/http/body.h \
	src/http/exchange.c src/http/exchange.h \
	src/http/form.c src/http/form.h \
	src/http/handle_account.c src/http/handle_account.h \
	src/http/handle_browse.c src/http/handle_browse.h \
	src/http/handle_bulk.c src/http/handle_bulk.h \
	src/http/handle_manage.c src/http/handle_manage.h \
	src/http/handle_metrics.c src/http/handle_metrics.h \
	src/http/handle_openapi.c src/http/handle_openapi.h \
	src/http/handle_shorten.c src/http/handle_shorten.h \
	src/http/handle_site.c src/http/handle_site.h \
	src/http/handle_stats.c src/http/handle_stats.h \
	src/http/handle_users.c src/http/handle_users.h \
	src/http/handle_visit.c src/http/handle_visit.h \
	src/http/handle_yourls.c src/http/handle_yourls.h \
	src/http/inputs.c src/http/inputs.h \
	src/http/link_members.c src/http/link_members.h \
	src/http/pages.c src/http/pages.h \
	src/http/request.c src/http/request.h \
	src/http/respond.c src/http/respond.h \
	src/http/routes.c src/http/routes.h \
	src/http/yourls_format.c src/http/yourls_format.h

server = \
	src/server/call.c src/server/call.h \
	src/server/fastcgi.c src/server/fastcgi.h \
	src/server/generation.c src/server/generation.h \
	src/server/housekeeper.c src/server/housekeeper.h \
	src/server/lanes.c src/server/lanes.h \
	src/server/listener.c src/server/listener.h \
	src/server/master.c src/server/master.h \
	src/server/refresher.c src/server/refresher.h \
	src/server/system_user.c src/server/system_user.h \
	src/server/worker.c src/server/worker.h

doctor = \
	src/doctor/check_buckets.c \
	src/doctor/check_node.c \
	src/doctor/check_redis.c \
	src/doctor/check_shards.c \
	src/doctor/check_site.c \
	src/doctor/doctor.c src/doctor/doctor.h

# Text that is compiled in.
embedded = \
	sql/001_shard.sql \
	sql/002_home.sql \
	sql/003_links.sql \
	sql/004_clicks.sql \
	sql/005_scan.sql \
	src/clicks/agents.rules \
	src/http/openapi.json \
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
embedded_files.c: $(embedded) src/util/embed.sh Makefile
	$(AM_V_GEN)$(SHELL) $(srcdir)/src/util/embed.sh $(srcdir) $(embedded) >$@.new && mv $@.new $@

safe_browsing.pb-c.c: src/safety/safe_browsing.proto
	$(AM_V_GEN)$(PROTOC_C) --proto_path=$(srcdir)/src/safety --c_out=. safe_browsing.proto
safe_browsing.pb-c.h: safe_browsing.pb-c.c
src/safety/safe_browsing.$(OBJEXT): safe_browsing.pb-c.h

EXTRA_DIST += $(embedded) src/util/embed.sh src/safety/safe_browsing.proto
