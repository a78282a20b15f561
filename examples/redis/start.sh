# The first pod is the primary, and the others follow it.
set -eu
set -- --appendonly yes --requirepass "$REDISCLI_AUTH" --masterauth "$REDISCLI_AUTH"
if [ "${POD_NAME##*-}" != 0 ]; then
  set -- "$@" --replicaof "$PRIMARY_HOST" 6379
fi
cd /data
exec redis-server "$@"
