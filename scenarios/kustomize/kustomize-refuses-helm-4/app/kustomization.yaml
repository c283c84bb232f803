helmCharts: [{name: demo, releaseName: shop}]
