<topic id="901">
  <H h_id="1">
    <CANDIDATE doc_id="TOY_0001" s_id="1"/>
    <CANDIDATE doc_id="TOY_0001" s_id="3"/>
    <CANDIDATE doc_id="TOY_0002" s_id="11"/>
  </H>
  <H h_id="2">
    <CANDIDATE doc_id="TOY_0001" s_id="2"/>
    <CANDIDATE doc_id="TOY_0002" s_id="10"/>
    <CANDIDATE doc_id="TOY_0002" s_id="11"/>
  </H>
  <H h_id="3">
    <CANDIDATE doc_id="TOY_0001" s_id="4"/>
    <CANDIDATE doc_id="TOY_0002" s_id="11"/>
  </H>
</topic>
