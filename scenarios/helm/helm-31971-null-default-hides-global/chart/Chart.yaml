apiVersion: v2
name: demo
version: 0.1.0
dependencies: [{name: db, version: 0.1.0}]
