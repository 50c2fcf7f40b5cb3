# Neo4j Community for entres, in a container. See docs/server.md.
services:
  neo4j:
    image: neo4j:2026.08.1
    ports:
      - "127.0.0.1:7474:7474"
      - "127.0.0.1:7687:7687"
    environment:
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD to a password of 8 characters or more, with no slash}"
      NEO4J_server_memory_heap_max__size: "${ENTRES_HEAP_MB:-2048}m"
      NEO4J_server_memory_pagecache_size: "${ENTRES_PAGE_CACHE_MB:-1024}m"
      NEO4J_server_default__advertised__address: "127.0.0.1"
      NEO4J_db_tx__log_preallocate: "false"
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      # These four are on by default, and report or broadcast.
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_fleet__manager_enabled: "false"
      NEO4J_server_fleet__discovery_enabled: "false"
      # Keeps Browser from calling any other host.
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob: ws://127.0.0.1:7687 ws://localhost:7687;
        frame-ancestors 'none'
    volumes:
      - data:/data
    healthcheck:
      test: ["CMD", "bash", "-c", "exec 3<>/dev/tcp/127.0.0.1/7474"]
      interval: 2s
      retries: 60
    stop_grace_period: 2m

volumes:
  data:
