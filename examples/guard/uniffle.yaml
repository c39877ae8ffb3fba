# Holds an Apache Uniffle shuffle server's deletion or eviction while applications still keep data on it.
# Apply it in the RemoteShuffleService's namespace. It is tested against a stand-in server, not a real one.
apiVersion: plimsoll.dev/v1alpha1
kind: DeletionGuard
metadata:
  name: shuffle-servers
spec:
  probe:
    format: Uniffle
  # Coordinators re-read their exclude list every 60 s, and a server refreshes its count every 30 s.
  settleFor: 90s
  maxWait: 6h
