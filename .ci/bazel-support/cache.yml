# BuildGrid as a cache in memory.
server:
  - !channel
    address: "127.0.0.1:PORT"
    insecure-mode: true
authorization:
  method: none
monitoring:
  enabled: false
thread-pool-size: 20
storages:
  - !lru-storage &storage
    size: 512M
caches:
  - !lru-action-cache &results
    storage: *storage
    max-cached-refs: 1024
instances:
  - name: main
    services:
      - !action-cache
        cache: *results
      - !cas
        storage: *storage
      - !bytestream
        storage: *storage
