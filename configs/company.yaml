# Six workers, shared by three departments: minidoop up --config configs/company.yaml
nodes: 6
racks: 2
confDir: company
