title: A blog
baseurl: /blog
permalink: /posts/:title/
