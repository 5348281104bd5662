rule_files: [alerts.yml]

scrape_configs:
  - job_name: millrace
    # The file holds the value of MILLRACE_METRICS_TOKEN.
    authorization: {credentials_file: millrace.token}
    static_configs:
      - targets: ["localhost:8084"]
