# Scrapes each node directly, as the proxy keeps /metrics from the public.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yaml]

scrape_configs:
  - job_name: matchd # The alerts use this name.
    authorization:
      credentials_file: /run/secrets/matchd-admin-key
    static_configs:
      - targets: ["node1:8080", "node2:8080"]
