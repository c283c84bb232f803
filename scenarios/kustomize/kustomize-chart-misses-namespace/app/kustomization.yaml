namespace: payments
helmCharts:
  - {name: demo, releaseName: plain}
  - {name: demo, releaseName: told, namespace: payments}
