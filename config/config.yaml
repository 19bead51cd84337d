study: demo
