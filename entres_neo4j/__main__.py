from entres_neo4j.cli import main

main()
