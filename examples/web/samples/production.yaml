message: Hello from production
autoscaling:
  min: 3
  max: 12
ingress:
  host: web.example.com
  tlsSecret: web-tls
